package org.millrace.schemas.run;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.millrace.model.stream.StreamReply;
import org.millrace.model.stream.StreamRequest;

/** Where one server holds users' requests for one host, whose agent comes to fetch them. */
public interface Switchboard {
    /** Returns as soon as there are any, or with none after a few seconds. */
    List<Call> awaitCalls() throws InterruptedException;

    /** Returns at once. If the answer is lost, the user's command asks again. */
    void answer(Answer answer);

    /** The server has checked that the user may ask this of the run. */
    record Call(long number, RunId run, StreamRequest request) {}

    /** @param reply null if the request is refused */
    record Answer(long call, @Nullable StreamReply reply, String refusal) {}
}
