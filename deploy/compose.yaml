# A public server on one Linux machine: see docs/deployment.md.
name: hearhear

# Docker's own NAT would hide the real addresses from WebRTC, and start a process for each port.
x-service: &service
  network_mode: host
  restart: unless-stopped

services:
  hearhear:
    <<: *service
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    command:
      - --public-url=https://${DOMAIN:?Set it in deploy/.env}
      - --public-address=${PUBLIC_ADDRESS:?Set it in deploy/.env}
      - --media-ports=40000-40999
      - --stun=stun:${DOMAIN}:3478
      - --turn=turn:${DOMAIN}:3478?transport=udp
      - --turn=turn:${DOMAIN}:3478?transport=tcp
    environment:
      HEARHEAR_TURN_SECRET: ${TURN_SECRET:?Set it in deploy/.env}
    volumes:
      - home:/home/hearhear
    stop_grace_period: 60s

  caddy:
    <<: *service
    image: caddy:2
    command: caddy reverse-proxy --from ${DOMAIN} --to 127.0.0.1:8470
    volumes:
      - certificates:/data

  coturn:
    <<: *service
    image: coturn/coturn:4
    command:
      - -c
      - /etc/coturn/turnserver.conf
      - --realm=${DOMAIN}
      - --external-ip=${PUBLIC_ADDRESS}
      - --static-auth-secret=${TURN_SECRET}
      - --allowed-peer-ip=${LOCAL_ADDRESS:-${PUBLIC_ADDRESS}}
    volumes:
      - ./turnserver.conf:/etc/coturn/turnserver.conf:ro

volumes:
  home:
  certificates:
