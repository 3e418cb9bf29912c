# .env needs TWINSAY_TELEGRAM_TOKEN, and a POSTGRES_PASSWORD of your choice.
services:
  bot:
    build: .
    init: true
    restart: unless-stopped
    env_file: .env
    environment:
      TWINSAY_HOME: /data
      TWINSAY_DATABASE_URL: postgresql://twinsay@database/twinsay
      PGPASSWORD: ${POSTGRES_PASSWORD:?put it in .env}
    ports:
      - 127.0.0.1:8470:8470
    volumes:
      - home:/data
      - models:/cache
    depends_on:
      database:
        condition: service_healthy

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: twinsay
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put it in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=twinsay]
      interval: 5s

volumes:
  home:
  models:
  database:
