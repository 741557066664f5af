package org.millrace.commands.job.suspension;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.millrace.commands.job.step.JobStep;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.envelope.Origin;
import org.millrace.schemas.suspension.SuspensionCommand;
import org.millrace.schemas.suspension.Ticket;
import org.millrace.schemas.suspension.WatchEvent;
import org.millrace.schemas.suspension.WatchRow.Gathering;
import org.millrace.schemas.suspension.WatchRow.Kind;
import org.millrace.schemas.suspension.WatchRow.Part;

/** Merges what becomes of each job of a request, on whatever shard, into one answer. */
final class Gatherings {
    private Gatherings() {}

    /** Leaves the current request unanswered until so many parts have been reported. */
    static Ticket open(JobStep jobs, long home, Kind kind, int parts) {
        Origin asker = jobs.step().defer();
        String request = asker.caller().user() + "/" + asker.requestId();
        jobs.step().emit(new WatchEvent.GatheringOpened(new Gathering(request, asker, kind, parts, List.of())));
        return new Ticket(home, request, 0);
    }

    static void expect(JobStep jobs, Ticket ticket, int more) {
        if (more > 0) {
            jobs.step().emit(new WatchEvent.PartsCounted(ticket.request(), more, null));
        }
    }

    static void report(JobStep jobs, Ticket ticket, Answer answer) {
        Address home = Address.job(ticket.home());
        SuspensionCommand.ReportPart report = new SuspensionCommand.ReportPart(ticket, answer);
        if (jobs.step().layout().shardOf(home).equals(jobs.step().shard())) {
            take(jobs, report);
        } else {
            jobs.step().send(home, report);
        }
    }

    static void take(JobStep jobs, SuspensionCommand.ReportPart report) {
        jobs.state().watches().gathering(report.ticket().request()).ifPresent(gathering -> {
            Answer answer = report.answer();
            boolean excused = gathering.kind() == Kind.SUBJOBS && answer.code() == PbsError.BAD_STATE.code();
            boolean isFirstFailure =
                    answer.code() != 0 && !excused && gathering.parts().isEmpty();
            Part kept = gathering.kind() == Kind.LIST || isFirstFailure
                    ? new Part(report.ticket().position(), answer)
                    : null;
            jobs.step().emit(new WatchEvent.PartsCounted(gathering.request(), -1, kept));
            if (gathering.open() == 1) {
                List<Part> parts = Stream.concat(gathering.parts().stream(), Stream.ofNullable(kept))
                        .toList();
                jobs.step().answer(gathering.asker(), merged(gathering.kind(), parts));
            }
        });
    }

    /** Ends a request that has come to nothing. */
    static void refuse(JobStep jobs, Ticket ticket, PbsException refusal) {
        jobs.state().watches().gathering(ticket.request()).ifPresent(gathering -> {
            jobs.step().emit(new WatchEvent.PartsCounted(gathering.request(), -gathering.open(), null));
            jobs.step().answer(gathering.asker(), Answer.refusing(refusal));
        });
    }

    /** A list gets a line for each job: the letter of the method, or 0 and the number and words of the error. */
    private static Answer merged(Kind kind, List<Part> parts) {
        if (kind != Kind.LIST) {
            return parts.isEmpty() ? Answer.DONE : parts.get(0).answer();
        }
        return Answer.of(parts.stream()
                .sorted(Comparator.comparingInt(Part::position))
                .map(Part::answer)
                .map(answer -> answer.code() == 0 ? answer.text() : "0 " + answer.code() + " " + answer.text())
                .collect(Collectors.joining("\n")));
    }
}
