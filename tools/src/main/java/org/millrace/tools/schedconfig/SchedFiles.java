package org.millrace.tools.schedconfig;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import org.millrace.model.error.PbsError;

/**
 * What an OpenPBS scheduler reads from its folder.
 *
 * @param fairshareTree as {@code name:parent:shares}
 */
record SchedFiles(
        SchedConfigFile config, HolidaysFile holidays, List<Opening> dedicatedTime, List<String> fairshareTree) {
    private static final DateTimeFormatter DEDICATED = new DateTimeFormatterBuilder()
            .appendPattern("M/d/")
            .appendValueReduced(ChronoField.YEAR, 2, 4, 1990)
            .appendPattern(" H:mm")
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);

    /** @param path a {@code sched_config}, or a folder that has one and may have the other files */
    static SchedFiles read(Path path, Consumer<String> warn) throws IOException {
        boolean isFolder = Files.isDirectory(path);
        Path config = isFolder ? path.resolve("sched_config") : path;
        if (!Files.isReadable(config)) {
            throw PbsError.INVALID_REQUEST.saying(
                    "cannot read " + config + (Files.exists(config) ? ": permission denied" : ": no such file"));
        }
        return new SchedFiles(
                new SchedConfigFile(Line.readAll(config), warn),
                new HolidaysFile(linesIn(path, "holidays"), warn),
                linesIn(path, "dedicated_time").stream()
                        .filter(line -> !line.text().startsWith("00/00/0000"))
                        .map(SchedFiles::dedicated)
                        .toList(),
                linesIn(path, "resource_group").stream().map(SchedFiles::share).toList());
    }

    private static List<Line> linesIn(Path folder, String name) throws IOException {
        Path file = folder.resolve(name);
        return Files.exists(file) ? Line.readAll(file) : List.of();
    }

    private static Opening dedicated(Line line) {
        List<String> words = line.words();
        String form = "write real dates and times, as in 04/15/2030 12:00 04/15/2030 15:30";
        if (words.size() != 4) {
            throw line.fault(form);
        }
        try {
            LocalDateTime from = LocalDateTime.parse(words.get(0) + " " + words.get(1), DEDICATED);
            LocalDateTime to = LocalDateTime.parse(words.get(2) + " " + words.get(3), DEDICATED);
            if (to.isBefore(from)) {
                throw line.fault("this dedicated time ends before it starts");
            }
            return new Opening(from, Duration.between(from, to), Optional.empty());
        } catch (DateTimeParseException unreal) {
            throw line.fault(form);
        }
    }

    private static String share(Line line) {
        List<String> words = line.words();
        if (!String.join(" ", words).matches("[^\\s,]+ \\d+ [^\\s,]+ \\d+")) {
            throw line.fault("write NAME NUMBER PARENT SHARES");
        }
        return line.readable(words.get(0) + ":" + words.get(2) + ":" + words.get(3));
    }
}
