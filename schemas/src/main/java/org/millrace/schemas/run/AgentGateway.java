package org.millrace.schemas.run;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The server, as an agent sees it. Any call may throw a {@code PbsException}; the agent then connects again. */
public interface AgentGateway {
    /** Returns once the host's vnodes are up and the server's picture of its runs is current. */
    Connection connect(HostReport host);

    /** Speaks for one host. Calls may come from several threads. */
    interface Connection {
        /**
         * Returns the list as soon as its revision differs from the one given (-1 at first), or after a few seconds as
         * it is. Calling this is also the agent's heartbeat.
         */
        RunList awaitRuns(long knownRevision) throws InterruptedException;

        /** Nothing if the run has left the list. */
        Optional<Launch> launch(RunId run);

        /** Returns at once. Only the run leaving the list shows that the report was stored. */
        void ended(RunEnd end);

        /** Returns at once. Only the notices leaving the list shows that the report was stored. */
        void noticesDelivered(RunId run, int through);

        /** Returns at once. Only the list calling the stop confirmed shows that the report was stored. */
        void stopped(RunId run, int suspension, Usage usage);

        /** Usage of live runs. It is shown in status and never stored. */
        void sampled(Map<RunId, Usage> usage);

        /** From a run's first host: has all its other hosts join. Returns at once, and the list shows how that goes. */
        void gather(RunId run);

        /** From a sister: it takes tasks. Returns at once. Only the list calling it ready shows that this was stored. */
        void ready(RunId run);

        HookDesk hookDesk();

        /** That of every server, whichever this connection is to. One server's are equal to each other. */
        List<Switchboard> switchboards();
    }
}
