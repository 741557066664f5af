package org.millrace.tools.pbs.qmgr;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.millrace.tools.pbs.Syntax.Option.flag;

import java.io.IOException;
import java.util.List;
import org.millrace.ifl.Ifl;
import org.millrace.model.Limits;
import org.millrace.model.error.PbsError;
import org.millrace.tools.pbs.Arguments;
import org.millrace.tools.pbs.Caller;
import org.millrace.tools.pbs.PbsCommand;
import org.millrace.tools.pbs.Syntax;
import org.millrace.tools.pbs.control.ThisServer;

/** Configures the server, queues, nodes, resources and hooks. */
public final class Qmgr implements PbsCommand {
    private static final int OUTAGE_STATUS = 3;
    private static final Syntax SYNTAX = new Syntax(
            "qmgr",
            "configure the server, queues, nodes, resources and hooks",
            "usage: qmgr [-a] [-c command] [-e] [-n] [-z] [server...]\n       qmgr --version",
            List.of(
                    new Syntax.Option("c", "command", "the directives; otherwise from standard input or a prompt"),
                    flag("a", "stop at the first directive that fails"),
                    flag("e", "print each directive"),
                    flag("n", "check syntax and attribute names, and change nothing"),
                    flag("z", "print no errors")),
            """
            qmgr -c 'create queue short queue_type=execution,enabled=true,started=true'
            qmgr -c 'print server' > saved; qmgr < saved
            qmgr -c help""");

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public int outageStatus() {
        return OUTAGE_STATUS;
    }

    @Override
    public int run(Arguments arguments, Caller caller, Ifl pbs) {
        QmgrSession.Source source;
        InputLines lines;
        if (arguments.has("c")) {
            source = QmgrSession.Source.OPTION;
            lines = InputLines.of(String.join("\n", arguments.values("c")));
        } else if (caller.inputIsTerminal()) {
            source = QmgrSession.Source.PROMPT;
            lines = new InputLines(caller.prompt(new Completions(pbs)::of)::readLine);
        } else {
            source = QmgrSession.Source.SCRIPT;
            lines = InputLines.of(script(caller));
        }
        if (!arguments.allOperands().stream().allMatch(name -> name.equals("default"))) {
            arguments.allOperands().forEach(new ThisServer(pbs)::mustBe);
        }
        return new QmgrSession(arguments, caller, pbs, source, lines).run();
    }

    private static String script(Caller caller) {
        byte[] input;
        try {
            input = caller.readInput(Limits.SCRIPT_BYTES + 1);
        } catch (IOException failure) {
            throw PbsError.SYSTEM.saying("cannot read standard input: " + failure.getMessage());
        }
        if (input.length > Limits.SCRIPT_BYTES) {
            throw PbsError.TOO_LARGE.exception().advising("input is at most " + (Limits.SCRIPT_BYTES >> 20) + " MB");
        }
        String text = new String(input, UTF_8);
        if (text.indexOf('\0') >= 0) {
            throw PbsError.INVALID_REQUEST.saying("the input is not UTF-8 text").advising("save the file as UTF-8");
        }
        return text;
    }
}
