package org.millrace.tools.host;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.millrace.model.error.PbsError;
import org.millrace.tools.pbs.Caller;

/** The part of a caller that the relay's first frame describes, wherever the command then runs. */
abstract class DescribedCaller implements Caller {
    /** A zone with no summer time in POSIX's form, such as {@code JST-9} or {@code <+0530>-5:30}. */
    private static final Pattern FIXED_ZONE =
            Pattern.compile("(?:[A-Za-z]{3,}|<[^>]+>)([+-]?)(\\d{1,2})(?::(\\d\\d))?");

    private final Hello hello;

    DescribedCaller(Hello hello) {
        this.hello = hello;
    }

    @Override
    public List<String> arguments() {
        return hello.arguments();
    }

    @Override
    public Map<String, String> environment() {
        return hello.environment();
    }

    @Override
    public String workingDirectory() {
        if (hello.workingDirectory().isEmpty()) {
            throw PbsError.SYSTEM.saying("the current folder no longer exists");
        }
        return hello.workingDirectory();
    }

    @Override
    public int umask() {
        return hello.umask();
    }

    @Override
    public boolean inputIsTerminal() {
        return hello.inputIsTerminal();
    }

    @Override
    public boolean errorIsTerminal() {
        return hello.errorIsTerminal();
    }

    @Override
    public ZoneId zone() {
        String name = hello.environment().get("TZ");
        return name == null ? ZoneId.systemDefault() : zoneNamed(name);
    }

    @Override
    public Instant now() {
        return Instant.now();
    }

    /** As the C library reads {@code TZ}: offsets count westwards, and what is not understood means UTC. */
    static ZoneId zoneNamed(String setting) {
        String name = setting.replaceFirst("^:?(/.*/zoneinfo/)?", "");
        if (name.equals("/etc/localtime")) {
            return ZoneId.systemDefault();
        }
        Matcher fixed = FIXED_ZONE.matcher(name);
        try {
            if (fixed.matches()) {
                int east = fixed.group(1).equals("-") ? 1 : -1;
                int minutes = fixed.group(3) == null ? 0 : Integer.parseInt(fixed.group(3));
                return ZoneOffset.ofHoursMinutes(east * Integer.parseInt(fixed.group(2)), east * minutes);
            }
            return ZoneId.of(name);
        } catch (DateTimeException unknown) {
            return ZoneOffset.UTC;
        }
    }
}
