package org.millrace.tools.faults.check;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What four witnesses say about one run. Jobs are known by their numbers, and times are milliseconds of one clock.
 *
 * @param cpusPerNode what each node offers
 * @param requests what clients asked for and were told
 * @param reads what clients saw
 * @param marks what the job scripts wrote, in the order of writing
 * @param log the event log, in order within each shard
 * @param accounts the records in the servers' accounting files, by server
 */
public record History(
        int cpusPerNode,
        List<Request> requests,
        List<Read> reads,
        List<Mark> marks,
        List<Entry> log,
        Map<String, List<Account>> accounts) {

    public enum Verb {
        SUBMIT,
        SUBMIT_HELD,
        RELEASE,
        DELETE
    }

    public enum Outcome {
        ACKNOWLEDGED,
        REFUSED,
        UNKNOWN
    }

    /**
     * @param name the job's, which no other submission has
     * @param job -1 for a submission that was not acknowledged
     * @param error empty if it was acknowledged
     */
    public record Request(Verb verb, String name, long job, long began, long ended, Outcome outcome, String error) {
        public boolean isSubmission() {
            return verb == Verb.SUBMIT || verb == Verb.SUBMIT_HELD;
        }

        public boolean isAcknowledged() {
            return outcome == Outcome.ACKNOWLEDGED;
        }
    }

    /** @param listing true if it asked for all unfinished jobs, and false if it named some */
    public record Read(String server, long began, long ended, boolean listing, List<Sight> sights) {}

    /** @param state PBS's letter, or {@link #UNKNOWN} if the server knew no such job */
    public record Sight(long job, char state, int runs) {
        public static final char UNKNOWN = '?';
    }

    /** A line in the file that all job scripts append to. */
    public sealed interface Mark {}

    public record Began(String node, long job, int run, int cpus) implements Mark {}

    public record Ended(String node, long job, int run, int exitStatus) implements Mark {}

    /** The suite has killed every process of the node. */
    public record Crashed(String node) implements Mark {}

    /** @param fact null for an event that says nothing about a job's life */
    public record Entry(
            String shard, long sequence, long at, @Nullable Fact fact) {}

    public sealed interface Fact {
        long job();
    }

    public record Created(long job, String name) implements Fact {}

    public record Started(long job, int run, String node, int cpus) implements Fact {}

    public record Requeued(long job) implements Fact {}

    public record Finished(long job, String cause, @Nullable Integer exitStatus) implements Fact {}

    /** @param type such as S for a start and E for an end */
    public record Account(char type, long job) {}

    public <F extends Fact> List<F> facts(Class<F> kind) {
        return log.stream()
                .map(Entry::fact)
                .filter(kind::isInstance)
                .map(kind::cast)
                .toList();
    }

    public <M extends Mark> List<M> marks(Class<M> kind) {
        return marks.stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    public List<Request> acknowledgedSubmissions() {
        return requests.stream()
                .filter(request -> request.isSubmission() && request.isAcknowledged())
                .toList();
    }
}
