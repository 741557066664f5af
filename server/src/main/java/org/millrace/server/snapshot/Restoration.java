package org.millrace.server.snapshot;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.millrace.model.error.PbsException;
import org.millrace.projections.Checkpoint;
import org.millrace.projections.LiveFacts;
import org.millrace.projections.ReadModel;
import org.millrace.projections.accounting.AccountingLog;
import org.millrace.schemas.snapshot.SnapshotHeader;
import org.millrace.schemas.snapshot.SnapshotItem;
import org.millrace.schemas.topic.Wire;
import org.millrace.server.events.Answers;
import org.millrace.server.events.EventFeed;
import org.millrace.server.kafka.KafkaAccess;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a server begins with: a read model and the recent answers, as of a snapshot. */
public record Restoration(ReadModel model, Answers answers) {
    private static final Logger LOG = LoggerFactory.getLogger(Restoration.class);

    /**
     * From the newest snapshot that can be read, and from which this accounting log lacks no record.
     */
    public static Restoration forServer(
            KeptLog log, LiveFacts live, AccountingLog accounting, Consumer<String> progress) {
        List<SnapshotHeader> kept = log.catalog().kept();
        for (int index = newestUsable(kept, accounting); ; index--) {
            try {
                return of(log, live, kept.get(index), progress);
            } catch (PbsException unreadable) {
                if (index == 0) {
                    throw unreadable;
                }
                LOG.error("Trying an older snapshot: {}", unreadable.getMessage());
            }
        }
    }

    private static int newestUsable(List<SnapshotHeader> kept, AccountingLog accounting) {
        Optional<Instant> complete = accounting.completeThrough();
        if (complete.isEmpty()) {
            SnapshotHeader newest = kept.get(kept.size() - 1);
            accounting.markCompleteThrough(newest.takenAt());
            if (!newest.isEmpty()) {
                LOG.warn(
                        "The accounting log here is new, and begins at {}. `millrace replay --rebuild accounting` adds"
                                + " the earlier records whose events are kept",
                        newest.takenAt());
            }
            return kept.size() - 1;
        }
        long passed = kept.stream()
                .filter(header -> !header.takenAt().isAfter(complete.get()))
                .count();
        if (passed == 0) {
            LOG.warn(
                    "The accounting log here may lack records from {} to {}, whose events have been trimmed."
                            + " A server that ran meanwhile has them",
                    complete.get(),
                    kept.get(0).takenAt());
        }
        return (int) Math.max(0, passed - 1);
    }

    public static Restoration of(KeptLog log, LiveFacts live, SnapshotHeader snapshot, Consumer<String> progress) {
        List<SnapshotItem.Ledger> ledgers = new ArrayList<>();
        Answers answers = new Answers();
        Checkpoint checkpoint = log.readerOf(snapshot)
                .ledgers(ledgers::add)
                .answers(answers::heard)
                .readCheckpoint(log.layout(), key -> true, progress);
        return new Restoration(new ReadModel(log.layout(), live, checkpoint, ledgers), answers);
    }

    /** It goes on from the snapshot, once it is started. */
    public EventFeed feed(KeptLog log, AccountingLog accounting) {
        return new EventFeed(log.kafka(), log.wire(), log.layout(), model, answers, accounting);
    }

    /** The answers that a retry may still ask for, and whose events have been trimmed. */
    public static Answers trimmedAnswers(KafkaAccess kafka, Wire wire) {
        SnapshotHeader oldest = new SnapshotCatalog(kafka, wire).oldest();
        Answers answers = new Answers();
        if (oldest.takenAt().plus(Answers.KEPT).isAfter(Instant.now())) {
            new SnapshotReader(kafka, wire, oldest).answers(answers::heard).read(progress -> {});
        }
        return answers;
    }
}
