package org.millrace.tools.pbs.submit.text;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.regex.Pattern;
import org.millrace.tools.pbs.Caller;
import org.millrace.tools.pbs.Invocation;
import org.millrace.tools.pbs.Syntax;

/** Remarks on input that was accepted. Programs take any extra line for a failure, so only a terminal gets them. */
public final class Notes {
    private static final Pattern MINUTES_AND_SECONDS = Pattern.compile("(?:walltime|cput)=\\d{1,9}:\\d{1,9}");
    private static final Pattern BARE_BYTES = Pattern.compile("(?<!\\w)[pv]?mem=[1-9]\\d*(?![^:+])");

    private final Set<String> lines = new LinkedHashSet<>();

    public void add(String note) {
        lines.add(note);
    }

    public void add(Choice about, String note) {
        add(about.quote() + ": " + note);
    }

    /** Points out values that are legal and seldom what was meant. */
    public void review(Choice resource) {
        String text = resource.name() + "=" + resource.value();
        if (MINUTES_AND_SECONDS.matcher(text).matches()) {
            add(resource, "this is minutes and seconds; for hours and minutes write " + resource.value() + ":00");
        }
        if (BARE_BYTES.matcher(text).find()) {
            add(resource, "a size with no unit is in bytes; add mb or gb");
        }
    }

    public void print(Syntax syntax, Caller caller) {
        if (caller.errorIsTerminal()) {
            lines.forEach(note -> Invocation.report(syntax.name(), caller, "note: " + note, ""));
            caller.err().flush();
        }
        lines.clear();
    }
}
