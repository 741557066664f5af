package org.millrace.tools.pbs.control;

import java.util.List;
import org.millrace.ifl.Ifl;
import org.millrace.ifl.call.Call;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Setting;
import org.millrace.model.config.Verb;
import org.millrace.model.error.PbsException;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;
import org.millrace.tools.pbs.Arguments;
import org.millrace.tools.pbs.Caller;
import org.millrace.tools.pbs.PbsCommand;
import org.millrace.tools.pbs.Syntax;
import org.millrace.tools.pbs.UsageException;

/** The four commands that turn a queue's {@code enabled} or {@code started} on or off. */
final class QueueSwitch implements PbsCommand {
    static final List<PbsCommand> ALL = List.of(
            new QueueSwitch("qenable", "let queues accept jobs", Setting.set("enabled", "True")),
            new QueueSwitch("qdisable", "make queues refuse new jobs", Setting.set("enabled", "False")),
            new QueueSwitch("qstart", "let the jobs in queues run or be routed", Setting.set("started", "True")),
            new QueueSwitch("qstop", "keep the jobs in queues waiting", Setting.set("started", "False")));

    private static final int FAILURE_STATUS = 2;

    private final Syntax syntax;
    private final Setting setting;

    private QueueSwitch(String name, String summary, Setting setting) {
        this.syntax = new Syntax(
                name,
                summary,
                "usage: " + name + " [queue][@server] ...\n       " + name + " --version",
                List.of(),
                name + " workq short\n" + name + " @        # every queue");
        this.setting = setting;
    }

    @Override
    public Syntax syntax() {
        return syntax;
    }

    @Override
    public int outageStatus() {
        return FAILURE_STATUS;
    }

    @Override
    public int run(Arguments arguments, Caller caller, Ifl pbs) {
        List<String> operands = arguments.allOperands();
        // An empty word is most likely an unset shell variable, and must not come to mean every queue.
        if (operands.isEmpty() || operands.stream().anyMatch(String::isBlank)) {
            throw new UsageException("");
        }
        Failures failures = new Failures(syntax.name(), caller);
        ThisServer server = new ThisServer(pbs);
        for (String operand : operands) {
            Destination destination;
            try {
                destination = Destination.parse(operand);
            } catch (PbsException malformed) {
                failures.addMalformed(malformed.getMessage());
                continue;
            }
            server.mustBe(destination.server());
            change(destination.queue().isEmpty() ? allQueues(pbs) : destination.queues(), pbs, failures);
        }
        return failures.exitStatus();
    }

    private void change(List<String> queues, Ifl pbs, Failures failures) {
        Pipeline pipeline = new Pipeline(pbs);
        for (String queue : queues) {
            pipeline.send(
                    () -> new Call.Manage(Verb.SET, ObjectKind.QUEUE, queue, List.of(setting)),
                    refusal -> failures.add(refusal.getMessage() + " " + queue, refusal.advice(), FAILURE_STATUS));
        }
        pipeline.drain();
    }

    private static List<String> allQueues(Ifl pbs) {
        return pbs.query(Query.all(ObjectKind.QUEUE).showing(List.of("queue_type"))).orThrow().stream()
                .map(Status::name)
                .toList();
    }
}
