package org.millrace.server.replay;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.common.utils.Utils;
import org.millrace.projections.ReadModel;
import org.millrace.projections.accounting.AccountingLog;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.OwnerKind;
import org.millrace.schemas.snapshot.ShardPosition;
import org.millrace.schemas.snapshot.SnapshotHeader;
import org.millrace.schemas.topic.Wire;
import org.millrace.server.events.EventReader;
import org.millrace.server.kafka.KafkaAccess;
import org.millrace.server.snapshot.KeptLog;
import org.millrace.server.snapshot.Restoration;

/** Writes the accounting log anew from the job shards' events, while no server runs. */
public final class AccountingRebuild {
    private static final int EVENTS_BETWEEN_FLUSHES = 10_000;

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
        KeptLog source = KeptLog.of(kafka, wire, layout);
        List<SnapshotHeader> kept = source.catalog().kept();
        SnapshotHeader oldest = kept.get(0);
        ReadModel model =
                Restoration.of(source, new NoServer(), oldest, progress).model();
        List<ShardPosition> start = oldest.positionsOf(layout.shards(OwnerKind.JOBS));
        try (AccountingLog log = new AccountingLog(draft, zone);
                EventReader reader = EventReader.after(kafka, wire, start, false)) {
            if (!oldest.isEmpty()) {
                LocalDate lastDay = LocalDate.ofInstant(oldest.takenAt(), zone);
                copyDays(folder, draft, lastDay);
                progress.accept("Events from before " + oldest.takenAt() + " are gone, so the files up to " + lastDay
                        + " keep the lines that they had");
            }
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
            log.markCompleteThrough(kept.get(kept.size() - 1).takenAt());
        }
        Path aside = folder.resolveSibling(
                folder.getFileName() + ".before-" + Instant.now().truncatedTo(ChronoUnit.SECONDS));
        Files.move(folder, aside);
        Files.move(draft, folder);
        progress.accept("Rebuilt the accounting log. The old one is in " + aside);
    }

    private static void copyDays(Path from, Path to, LocalDate last) throws IOException {
        String lastName = DateTimeFormatter.BASIC_ISO_DATE.format(last);
        try (DirectoryStream<Path> days = Files.newDirectoryStream(from, "[0-9]".repeat(lastName.length()))) {
            for (Path day : days) {
                if (day.getFileName().toString().compareTo(lastName) <= 0) {
                    Files.copy(day, to.resolve(day.getFileName()), StandardCopyOption.COPY_ATTRIBUTES);
                }
            }
        }
    }
}
