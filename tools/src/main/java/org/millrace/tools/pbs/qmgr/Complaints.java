package org.millrace.tools.pbs.qmgr;

import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.tools.pbs.status.layout.Printable;

/** Reports failed directives in PBS's words, and keeps the exit status of the last one. */
final class Complaints {
    private static final int LONGEST_QUOTE = 300;

    private final Consumer<String> print;
    private final Supplier<Optional<String>> place;
    private int exitStatus;

    /** @param place the line of the current directive, where there are lines to tell apart */
    Complaints(Consumer<String> print, Supplier<Optional<String>> place) {
        this.print = print;
        this.place = place;
    }

    void add(BadDirective mistake) {
        say(mistake.getMessage());
        explain(mistake.advice());
        exitStatus = mistake.exitStatus();
    }

    void add(String object, PbsException refusal, int status) {
        print.accept(Printable.line("qmgr obj=" + object + " svr=default: " + refusal.getMessage()));
        say(
                refusal.error() == PbsError.HOOK_ERROR
                        ? "hook error returned from server"
                        : "Error (" + refusal.error().code() + ") returned from server");
        explain(refusal.advice());
        exitStatus = status;
    }

    int exitStatus() {
        return exitStatus;
    }

    private void explain(String advice) {
        place.get().ifPresent(this::say);
        advice.lines().forEach(this::say);
    }

    void say(String text) {
        String shown = text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text;
        print.accept("qmgr: " + Printable.line(shown));
    }
}
