FROM python:3.14-slim

# "voice" adds voice messages, and "ray" lets the image be a replica of the engine.
ARG EXTRAS=voice
# "gpu" installs torch's CUDA build, which is several GB larger.
ARG DEVICE=cpu
ENV PIP_NO_CACHE_DIR=1 PYTHONUNBUFFERED=1

COPY scripts/install_torch.sh /tmp/
RUN if [ "$DEVICE" = cpu ]; then sh /tmp/install_torch.sh python; fi
COPY . /src
RUN pip install "/src[$EXTRAS]" \
    && useradd --uid 10001 --create-home twinsay \
    && install -d -o twinsay -m 700 /data /cache

USER twinsay
WORKDIR /data
ENV TWINSAY_HOME=/data XDG_CACHE_HOME=/cache TWINSAY_CONSOLE_HOST=0.0.0.0
VOLUME /data /cache
EXPOSE 8470
# The first start downloads and converts the models.
HEALTHCHECK --start-period=15m CMD ["python", "-c", "import urllib.request as u; u.urlopen('http://127.0.0.1:8470/health')"]
ENTRYPOINT ["twinsay"]
CMD ["run"]
