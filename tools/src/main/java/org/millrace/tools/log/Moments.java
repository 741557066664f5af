package org.millrace.tools.log;

import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.millrace.model.calendar.TypedTime;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Times as people type and read them, in this machine's zone unless they name one. */
public final class Moments implements ITypeConverter<Instant> {
    private static final DateTimeFormatter SHOWN = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSS", Locale.ROOT);

    @Override
    public Instant convert(String text) {
        return parse(text, Instant.now(), ZoneId.systemDefault());
    }

    static Instant parse(String text, Instant now, ZoneId zone) {
        return TypedTime.parse(text, now, zone)
                .orElseThrow(
                        () -> new TypeConversionException("'" + text + "' is not a time. Write " + TypedTime.FORMS));
    }

    static String show(Instant time) {
        return SHOWN.format(time.atZone(ZoneId.systemDefault()));
    }
}
