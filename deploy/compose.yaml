# NOT RUN: no container engine was at hand. Twinseal on PostgreSQL and Mosquitto.
# Put the variables below in deploy/.env, then: docker compose -f deploy/compose.yaml up --build
# `openssl rand -hex 32` makes a good value for each secret.
name: twinseal

services:
  twinseal:
    build: { context: .., dockerfile: deploy/Dockerfile }
    restart: unless-stopped
    stop_grace_period: 30s
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["twinseal:/data"]
    environment:
      TWINSEAL_ADMIN_PASSWORD: ${ADMIN_PASSWORD:?}
      TWINSEAL_MASTER_KEY: ${MASTER_KEY:?}
      TWINSEAL_DATABASE_URL: postgres://twinseal:${DATABASE_PASSWORD:?}@postgres/twinseal
      TWINSEAL_BROKER_URL: mqtt://server:${SERVER_BROKER_PASSWORD:?}@mosquitto
      TWINSEAL_DEVICE_BROKER_URL: mqtt://${LAN_ADDRESS:?the address at which devices reach this computer}:1883
      TWINSEAL_DEVICE_BROKER_USERNAME: device
      TWINSEAL_DEVICE_BROKER_PASSWORD: ${DEVICE_BROKER_PASSWORD:?}
    depends_on:
      postgres: { condition: service_healthy }
      mosquitto: { condition: service_started }

  postgres:
    image: postgres:17
    restart: unless-stopped
    volumes: ["postgres:/var/lib/postgresql/data"]
    environment:
      POSTGRES_USER: twinseal
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?}
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, twinseal]
      interval: 2s
      retries: 30

  mosquitto:
    image: eclipse-mosquitto:2
    restart: unless-stopped
    ports: ["1883:1883"]
    volumes: ["./mosquitto.conf:/mosquitto/config/mosquitto.conf:ro"]
    environment:
      SERVER_PASSWORD: ${SERVER_BROKER_PASSWORD:?}
      DEVICE_PASSWORD: ${DEVICE_BROKER_PASSWORD:?}
    command:
      - sh
      - -ec
      - |
        umask 077
        rm -f /mosquitto/passwords
        printf 'server:%s\ndevice:%s\n' "$$SERVER_PASSWORD" "$$DEVICE_PASSWORD" > /mosquitto/passwords
        mosquitto_passwd -U /mosquitto/passwords
        chown mosquitto:mosquitto /mosquitto/passwords
        exec mosquitto -c /mosquitto/config/mosquitto.conf

volumes:
  twinseal:
  postgres:
