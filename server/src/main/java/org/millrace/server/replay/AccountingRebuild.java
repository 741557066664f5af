package org.millrace.server.replay;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.kafka.common.utils.Utils;
import org.millrace.projections.LiveFacts;
import org.millrace.projections.ReadModel;
import org.millrace.projections.accounting.AccountingLog;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.OwnerKind;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.payload.Payload;
import org.millrace.schemas.run.RunId;
import org.millrace.schemas.run.Usage;
import org.millrace.schemas.topic.Wire;
import org.millrace.server.events.EventReader;
import org.millrace.server.kafka.KafkaAccess;

/** Writes the accounting log anew from the job shards' events, while no server runs. */
public final class AccountingRebuild {
    private static final int EVENTS_BETWEEN_FLUSHES = 10_000;

    /** Accounting records come from events alone. */
    private static final class NoServer implements LiveFacts {
        @Override
        public Optional<Usage> usage(RunId run) {
            return Optional.empty();
        }

        @Override
        public Optional<Payload> payload(String name) {
            return Optional.empty();
        }

        @Override
        public String ownerOf(ShardId shard) {
            return "";
        }

        @Override
        public List<String> instances() {
            return List.of();
        }

        @Override
        public Instant now() {
            return Instant.now();
        }
    }

    private AccountingRebuild() {}

    /** The old folder is kept beside the new one. */
    public static void run(KafkaAccess kafka, Wire wire, Layout layout, Path folder, Consumer<String> progress)
            throws IOException {
        Path draft = folder.resolveSibling(folder.getFileName() + ".new");
        Utils.delete(draft.toFile());
        ZoneId zone;
        try (AccountingLog old = new AccountingLog(folder, ZoneId.systemDefault())) {
            zone = old.zone();
        }
        ReadModel model = new ReadModel(layout, new NoServer());
        Map<ShardId, Long> start = EventReader.beginnings(layout.shards(OwnerKind.JOBS));
        try (AccountingLog log = new AccountingLog(draft, zone);
                EventReader reader = new EventReader(kafka, wire, start, false)) {
            model.listen(log);
            Replay.readAll(
                    reader,
                    event -> {
                        model.apply(event.shard(), event.record());
                        if (event.record().sequence() % EVENTS_BETWEEN_FLUSHES == 0) {
                            log.flush();
                        }
                    },
                    progress);
        }
        Path aside = folder.resolveSibling(
                folder.getFileName() + ".before-" + Instant.now().truncatedTo(ChronoUnit.SECONDS));
        Files.move(folder, aside);
        Files.move(draft, folder);
        progress.accept("Rebuilt the accounting log. The old one is in " + aside);
    }
}
