package org.millrace.tools.pbs.qmgr;

import java.util.Optional;
import org.millrace.ifl.Ifl;
import org.millrace.model.error.PbsException;
import org.millrace.tools.pbs.Arguments;
import org.millrace.tools.pbs.Caller;
import org.millrace.tools.pbs.Invocation;

/** Reads directives and carries them out, one after another. */
final class QmgrSession {
    private static final int ABORTED_BY_SYNTAX = 1;
    private static final int ABORTED_BY_FAILURE = 2;

    /** Where directives come from. */
    enum Source {
        OPTION,
        SCRIPT,
        PROMPT
    }

    private final Arguments arguments;
    private final Caller caller;
    private final Source source;
    private final InputLines lines;
    private final Cursor cursor;
    private final Complaints complaints;
    private final Manager manager;

    QmgrSession(Arguments arguments, Caller caller, Ifl pbs, Source source, InputLines lines) {
        this.arguments = arguments;
        this.caller = caller;
        this.source = source;
        this.lines = lines;
        this.cursor = new Cursor(lines);
        this.complaints = new Complaints(this::complain, this::place);
        this.manager = new Manager(pbs, caller, complaints, source == Source.SCRIPT);
    }

    /** Returns the exit status. */
    int run() {
        while (caller.isPresent() && cursor.toNextDirective()) {
            Optional<Directive> directive = read();
            if (directive.filter(Directive.Quit.class::isInstance).isPresent()) {
                break;
            }
            directive.ifPresent(this::attempt);
            if (source == Source.PROMPT) {
                caller.out().flush();
                caller.err().flush();
            }
            if (arguments.has("a") && complaints.exitStatus() != 0) {
                return directive.isEmpty() ? ABORTED_BY_SYNTAX : ABORTED_BY_FAILURE;
            }
        }
        return source == Source.PROMPT ? 0 : complaints.exitStatus();
    }

    private Optional<Directive> read() {
        try {
            Directive directive = new DirectiveParser(cursor).parse();
            echo();
            return Optional.of(directive);
        } catch (BadDirective mistake) {
            echo();
            complaints.add(mistake);
            return Optional.empty();
        }
    }

    private void attempt(Directive directive) {
        Optional<String> inline = inlineFile(directive);
        try {
            if (arguments.has("n")) {
                checkAttributeNames(directive);
            } else {
                carryOut(directive, inline);
            }
        } catch (BadDirective mistake) {
            complaints.add(mistake);
        } catch (PbsException refusal) {
            if (!refusal.error().isOutage()) {
                complaints.add("", refusal, Invocation.exitStatus(refusal.error()));
            } else if (source == Source.PROMPT) {
                complaints.add(new BadDirective(refusal.getMessage(), refusal.advice()));
            } else {
                throw refusal.advising(place().map(line -> "stopped at " + line).orElse(refusal.advice()));
            }
        }
    }

    private void carryOut(Directive directive, Optional<String> inline) {
        if (directive instanceof Directive.Change change) {
            manager.change(change);
        } else if (directive instanceof Directive.Show show) {
            manager.show(show);
        } else if (directive instanceof Directive.Activate activate) {
            manager.activate(activate);
        } else if (directive instanceof Directive.Transfer transfer) {
            manager.transfer(transfer, inline);
        } else if (directive instanceof Directive.Explain explain) {
            caller.out().print(QmgrHelp.about(explain.topic()));
        } else {
            throw new AssertionError(directive);
        }
    }

    private static void checkAttributeNames(Directive directive) {
        if (directive instanceof Directive.Change change) {
            change.settings().forEach(setting -> change.kind().table().require(setting.attribute()));
        } else if (directive instanceof Directive.Show show) {
            show.attributes().forEach(show.kind().table()::require);
        }
    }

    /** When directives and a hook's file share standard input, base64 ends at an empty line and text at the end. */
    private Optional<String> inlineFile(Directive directive) {
        if (source != Source.OPTION
                && directive instanceof Directive.Transfer transfer
                && transfer.inwards()
                && transfer.file().equals(HookFiles.STANDARD_STREAM)) {
            return Optional.of(lines.block(line -> transfer.base64() && line.matches("[\\s\\p{Zs}]*")));
        }
        return Optional.empty();
    }

    private void echo() {
        if (arguments.has("e")) {
            caller.out().println(cursor.directive());
        }
    }

    private void complain(String line) {
        if (!arguments.has("z")) {
            caller.err().println(line);
        }
    }

    private Optional<String> place() {
        return source == Source.SCRIPT
                ? Optional.of("line " + cursor.lineNumber() + ": " + cursor.directive())
                : Optional.empty();
    }
}
