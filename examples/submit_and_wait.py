#!/usr/bin/env python3
"""Submits a job straight to Kafka, waits for its end, and exits as the job did.

Needs `pip install 'confluent-kafka[avro]'`, a running cluster that you manage,
and `millrace` on PATH.
"""

import argparse
import grp
import os
import pwd
import socket
import subprocess
import sys
import uuid
from collections.abc import Iterator
from datetime import datetime, timedelta, timezone
from pathlib import Path
from typing import Any

from confluent_kafka import Consumer, KafkaError, KafkaException, Message, Producer
from confluent_kafka import TopicPartition as Partition
from confluent_kafka.schema_registry import SchemaRegistryClient
from confluent_kafka.schema_registry.avro import AvroDeserializer, AvroSerializer
from confluent_kafka.serialization import MessageField, SerializationContext

Record = dict[str, Any]

SCHEMAS = Path(__file__).resolve().parent.parent / "schemas" / "avro"
PATIENCE = timedelta(seconds=60)
# Admission answers a submission that it refuses, and a job shard one that it takes.
EVENT_TOPICS = ["millrace.admission.events", "millrace.jobs.events"]


class Log:
    """The cluster's topics. It reads the events that follow its creation."""

    def __init__(self, schemas: Path) -> None:
        printed = subprocess.check_output(["millrace", "kafka-config"], text=True)
        settings: Record = dict(line.split("=", 1) for line in printed.splitlines())
        self.schemas = schemas
        self.registry = SchemaRegistryClient({"url": settings.pop("schema.registry.url")})
        self.consumer = Consumer({**settings, "group.id": "submit-and-wait", "enable.auto.commit": False})
        del settings["isolation.level"]
        self.producer = Producer({**settings, "enable.idempotence": True})
        self.consumer.assign([end for topic in EVENT_TOPICS for end in self.ends(topic)])

    def ends(self, topic: str) -> Iterator[Partition]:
        seconds = PATIENCE.total_seconds()
        for number in self.consumer.list_topics(topic, seconds).topics[topic].partitions:
            _, end = self.consumer.get_watermark_offsets(Partition(topic, number), seconds)
            yield Partition(topic, number, end)

    def write(self, name: str, key: str, record: Record) -> None:
        """Returns once the record is stored."""
        topic = f"millrace.{name}"
        schema = (self.schemas / f"{name}.avsc").read_text()
        serialize = AvroSerializer(self.registry, schema, conf={"auto.register.schemas": False})
        value = serialize(record, SerializationContext(topic, MessageField.VALUE))
        self.producer.produce(topic, value, key, partition=0, on_delivery=require_stored)
        if self.producer.flush(PATIENCE.total_seconds()):
            raise TimeoutError(f"cannot write to {topic}")

    def events(self) -> Iterator[tuple[str, Record]]:
        """Each event's name and content."""
        deserialize = AvroDeserializer(self.registry, return_record_name=True)
        while True:
            message = self.consumer.poll(1)
            if message is None or message.error():  # The client reconnects by itself.
                continue
            context = SerializationContext(str(message.topic()), MessageField.VALUE)
            record: Any = deserialize(message.value(), context)
            yield record["event"]


def require_stored(error: KafkaError | None, _: Message) -> None:
    if error:
        raise KafkaException(error)


def submit(log: Log, script: bytes, user: str, request_id: str) -> None:
    # The payload goes first. One piece holds up to 384 KB.
    payload = f"{user}/{request_id}"
    content = {
        "script": script,
        "command": [],
        "environment": {"PBS_O_WORKDIR": os.getcwd()},
        "submitArguments": "",
    }
    log.write("payloads", f"{payload}#0", {"index": 0, "count": 1, "content": content})

    group = grp.getgrgid(os.getgid()).gr_name
    origin = {
        "caller": {"user": user, "host": socket.gethostname(), "groups": [group]},
        "requestId": request_id,
        "deadline": datetime.now(timezone.utc) + PATIENCE,
    }
    job = {
        "attributes": {"Job_Name": "from-python"},
        "requests": [{"ncpus": "1"}],
        "workDir": os.getcwd(),
        "payload": payload,
    }
    command = ("millrace.admission_command.Submit", job)
    log.write("admission.commands", "server", {"origin": origin, "command": command})


def wait(log: Log, user: str, request_id: str) -> Record:
    """The end of the job that the request made. It follows the answer in the same shard."""
    number = None
    for name, event in log.events():
        if name == "millrace.common_event.Answered":
            if (event["user"], event["requestId"]) == (user, request_id):
                answer = event["answer"]
                if answer["code"] != 0:
                    sys.exit(f"refused: {answer['text']} {answer['advice']}")
                print(f"submitted {answer['text']}", flush=True)
                number = int(answer["text"].split(".")[0])
        elif name == "millrace.job_event.Finished" and event["job"]["number"] == number:
            end: Record = event["end"]
            return end
    raise AssertionError("the events never end")


def main() -> int:
    parser = argparse.ArgumentParser(description="Submit a job and wait for its end.")
    parser.add_argument("script", nargs="?", default="echo Hello", help="the job's shell text")
    parser.add_argument("--schemas", type=Path, default=SCHEMAS, help="the folder of .avsc files")
    arguments = parser.parse_args()

    user = pwd.getpwuid(os.getuid()).pw_name
    request_id = str(uuid.uuid4())
    log = Log(arguments.schemas)
    try:
        submit(log, arguments.script.encode(), user, request_id)
        end = wait(log, user, request_id)
    finally:
        log.consumer.close()
    status: int | None = end["exitStatus"]
    print(f"{end['cause'].lower()} with status {status}")
    return status if status is not None and 0 <= status < 256 else 1


if __name__ == "__main__":
    sys.exit(main())
