# A trial cluster: three brokers, Confluent's Schema Registry, two servers and two agents. See docs/operations.md.
name: millrace

x-service: &service
  restart: on-failure
  logging:
    driver: local
    options: {max-size: 10m, max-file: "3"}

x-broker: &broker
  <<: *service
  # Not 4.3.0 to 4.4.0, which can lose the end of a transaction in a crash (KAFKA-20734).
  image: apache/kafka:4.2.2
  networks: [kafka]
  healthcheck:
    test: [CMD, bash, -c, ": </dev/tcp/127.0.0.1/9092"]
    interval: 5s
    retries: 30

x-broker-settings: &broker-settings
  CLUSTER_ID: bWlsbHJhY2UtY29tcG9zZQ
  KAFKA_PROCESS_ROLES: broker,controller
  KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka1:9093,2@kafka2:9093,3@kafka3:9093
  KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
  KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://:9093
  KAFKA_LOG_DIRS: /var/lib/kafka/data
  KAFKA_DEFAULT_REPLICATION_FACTOR: 3
  KAFKA_MIN_INSYNC_REPLICAS: 2
  KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
  KAFKA_HEAP_OPTS: -Xmx512m

x-millrace: &millrace
  <<: *service
  image: millrace
  pull_policy: never
  stop_grace_period: 40s

x-server: &server
  <<: *millrace
  networks: [kafka, cluster]
  depends_on:
    certificate: {condition: service_completed_successfully}
    registry: {condition: service_healthy}
  healthcheck:
    test: [CMD, curl, -fsS, --cacert, /shared/server.crt, "https://localhost:15001/ready"]
    interval: 5s
    start_period: 2m

# Jobs run here, so agents have no way to Kafka.
x-agent: &agent
  <<: *millrace
  command: [sh, /start, agent]
  networks: [cluster]
  depends_on:
    server1: {condition: service_healthy}

services:
  kafka1:
    <<: *broker
    environment:
      <<: *broker-settings
      KAFKA_NODE_ID: 1
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka1:9092
    volumes: ["kafka1:/var/lib/kafka/data"]
  kafka2:
    <<: *broker
    environment:
      <<: *broker-settings
      KAFKA_NODE_ID: 2
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka2:9092
    volumes: ["kafka2:/var/lib/kafka/data"]
  kafka3:
    <<: *broker
    environment:
      <<: *broker-settings
      KAFKA_NODE_ID: 3
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka3:9092
    volumes: ["kafka3:/var/lib/kafka/data"]

  registry:
    <<: *service
    image: confluentinc/cp-schema-registry:8.1.0
    networks: [kafka]
    environment:
      SCHEMA_REGISTRY_HOST_NAME: registry
      SCHEMA_REGISTRY_LISTENERS: http://0.0.0.0:8081
      SCHEMA_REGISTRY_KAFKASTORE_BOOTSTRAP_SERVERS: PLAINTEXT://kafka1:9092,PLAINTEXT://kafka2:9092,PLAINTEXT://kafka3:9092
    depends_on:
      kafka1: {condition: service_healthy}
      kafka2: {condition: service_healthy}
      kafka3: {condition: service_healthy}
    healthcheck:
      test: [CMD, bash, -c, ": </dev/tcp/127.0.0.1/8081"]
      interval: 5s
      retries: 30

  certificate:
    <<: *millrace
    build: {context: .., dockerfile: docker/Dockerfile}
    command: [sh, /start, certificate]
    network_mode: none
    volumes: ["./start:/start:ro", "shared:/shared", "secret:/secret"]

  server1:
    <<: *server
    hostname: server1
    command: [sh, /start, first-server]
    ports: ["127.0.0.1:15001:15001"]
    volumes:
      - ./start:/start:ro
      - ./server.conf:/etc/millrace/server.conf:ro
      - shared:/shared
      - secret:/secret:ro
      - homes:/home
      - server1:/var/lib/millrace
  server2:
    <<: *server
    hostname: server2
    command: [millrace, server]
    ports: ["127.0.0.1:15002:15001"]
    volumes:
      - ./server.conf:/etc/millrace/server.conf:ro
      - shared:/shared:ro
      - secret:/secret:ro
      - homes:/home
      - server2:/var/lib/millrace
    # The first server to start makes its own root the cluster's manager.
    depends_on:
      server1: {condition: service_healthy}

  n1:
    <<: *agent
    hostname: n1
    volumes:
      - ./start:/start:ro
      - ./agent.conf:/etc/millrace/agent.conf:ro
      - shared:/shared:ro
      - homes:/home
      - n1:/var/lib/millrace
  n2:
    <<: *agent
    hostname: n2
    volumes:
      - ./start:/start:ro
      - ./agent.conf:/etc/millrace/agent.conf:ro
      - shared:/shared:ro
      - homes:/home
      - n2:/var/lib/millrace

networks:
  kafka: {internal: true}
  cluster: {}

volumes:
  kafka1: {}
  kafka2: {}
  kafka3: {}
  server1: {}
  server2: {}
  n1: {}
  n2: {}
  homes: {}
  shared: {}
  secret: {}
