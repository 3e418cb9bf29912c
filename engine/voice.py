"""Speech to text, on a local Whisper model. It needs the `voice` extra, and loads at the first voice message."""

import asyncio
import io
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import TYPE_CHECKING, Any

from engine.runtimes.pretrained import loading

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

MAX_SECONDS = 60
RATE = 16_000
WINDOW = 30 * RATE  # what Whisper hears at once
SILENCE = 0.005  # of full scale; Whisper invents words for it
# Telegram's voice messages are OGG, MP3 or M4A. Some other formats can point to files and addresses.
_FORMATS = "ogg,mp3,mov,wav"


class Transcriber:
    def __init__(self, model: str) -> None:
        self._name = model
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="voice")

    async def transcribe(self, audio: bytes) -> str:
        """Empty for silence, and for what is not sound."""
        return await asyncio.wrap_future(self._thread.submit(self._transcribe, audio))

    def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)

    @cached_property
    def _whisper(self) -> tuple[Any, Any]:
        import torch
        from transformers import WhisperForConditionalGeneration, WhisperProcessor
        from transformers.utils import logging

        logging.set_verbosity_error()
        logging.disable_progress_bar()
        with loading(self._name):
            device, dtype = ("cuda", torch.float16) if torch.cuda.is_available() else ("cpu", torch.float32)
            model = WhisperForConditionalGeneration.from_pretrained(self._name, dtype=dtype, device_map=device)
            return WhisperProcessor.from_pretrained(self._name), model

    def _transcribe(self, audio: bytes) -> str:
        samples = _decode(audio)
        windows = [samples[start : start + WINDOW] for start in range(0, len(samples), WINDOW)]
        if not (windows := [window for window in windows if abs(window).max() > SILENCE]):
            return ""
        processor, model = self._whisper
        features = processor(windows, sampling_rate=RATE, return_tensors="pt").input_features
        tokens = model.generate(features.to(model.device, model.dtype), task="transcribe", max_new_tokens=200)
        return " ".join(text.strip() for text in processor.batch_decode(tokens, skip_special_tokens=True)).strip()


def _decode(audio: bytes) -> NDArray[np.float32]:
    """Mono, and at most `MAX_SECONDS` of it, whatever length its sender claimed."""
    import av
    import numpy as np

    parts, length = [np.zeros(0, np.float32)], 0
    resampler = av.AudioResampler("flt", "mono", RATE)
    try:
        with av.open(io.BytesIO(audio), "r", container_options={"format_whitelist": _FORMATS}) as container:
            for frame in container.decode(audio=0):
                for resampled in resampler.resample(frame):
                    parts.append(np.asarray(resampled.to_ndarray()[0], np.float32))
                    length += resampled.samples
                if length >= MAX_SECONDS * RATE:
                    break
    except av.FFmpegError, IndexError, ValueError:
        pass  # what came before the damage still counts
    return np.concatenate(parts)[: MAX_SECONDS * RATE]
