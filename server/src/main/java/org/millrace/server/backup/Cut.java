package org.millrace.server.backup;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.millrace.server.backup.RangeReader.Range;

/**
 * One moment of a cluster that may be at work: each shard's events so far, and exactly the commands that it has yet to
 * decide. So every message between owners is either in the events of both, or among those commands.
 *
 * @param pause how long the owners were held
 */
record Cut(Instant at, Duration pause, Map<TopicPartition, Range> ranges) {}
