package org.millrace.schemas.run;

import java.util.SortedMap;
import org.millrace.model.access.Identity;
import org.millrace.model.request.Request;
import org.millrace.schemas.payload.Payload;
import org.millrace.schemas.scheduler.Allocation;

/**
 * All that an agent needs to start a run.
 *
 * @param attributes the job's, by PBS name
 * @param submitQueue the queue that the job was first sent to
 * @param request the one that was chosen
 * @param loginShell the server's {@code job_login_shell}
 */
public record Launch(
        RunId id,
        String serverName,
        Identity owner,
        String queue,
        String submitQueue,
        SortedMap<String, String> attributes,
        Request request,
        Allocation allocation,
        boolean loginShell,
        Payload payload) {
    public Launch with(SortedMap<String, String> environment) {
        return new Launch(
                id,
                serverName,
                owner,
                queue,
                submitQueue,
                attributes,
                request,
                allocation,
                loginShell,
                payload.with(environment));
    }
}
