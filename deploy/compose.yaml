# Two nodes, Redis, and Caddy with TLS. docs/hosting.md says how to run it.
name: samedeal

x-node: &node
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  environment:
    SAMEDEAL_REDIS_URL: redis://redis:6379
    SAMEDEAL_TRUSTED_PROXIES: &inside 172.29.52.0/24
    SAMEDEAL_ARCHIVE: /archive
    SAMEDEAL_BACKUP_DIR: /backups
  volumes: [archive:/archive, backups:/backups]
  depends_on:
    redis:
      condition: service_healthy
  networks: [inside]
  restart: unless-stopped
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  node1: *node
  node2: *node

  redis:
    image: redis:7.4-alpine
    command: >-
      redis-server --appendonly yes --appendfsync always --save "" --stream-node-max-bytes 1024
      --aof-load-truncated no --maxmemory ${REDIS_MEMORY:-1gb} --maxmemory-policy noeviction
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s
      start_period: 5m
    networks: [inside]
    volumes: [redis:/data]
    restart: unless-stopped

  caddy:
    image: caddy:2-alpine
    environment:
      SAMEDEAL_DOMAIN: ${SAMEDEAL_DOMAIN:?Name the site, as in SAMEDEAL_DOMAIN=cards.example.org}
      SAMEDEAL_NODES: node1:8000 node2:8000
    ports: ["80:80", "443:443", "443:443/udp"]
    networks: [inside, outside]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    restart: unless-stopped

networks:
  # Without IPv6 here, Docker relays IPv6 visitors over IPv4, and they all share one address's limits.
  outside:
    enable_ipv6: true
    ipam:
      config:
        - subnet: fd6b:1c0e:52a7::/64
  # Redis has no password, so nothing but these containers may reach it.
  inside:
    internal: true
    ipam:
      config:
        - subnet: *inside

volumes:
  redis: {}
  archive: {}
  backups: {}
  certificates: {}
