package org.millrace.owner.stream;

/** A record for any partition of any topic. */
record Outgoing(String topic, int partition, byte[] value) {}
