package org.millrace.schemas.job;

import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import org.millrace.model.access.Identity;
import org.millrace.model.request.Request;

/**
 * What a job asks for, as admission approved it.
 *
 * @param rank its place in the order of all jobs; lower comes first
 * @param attributes what users set, by PBS name, as canonical text, with defaults filled in
 * @param requests the ways that it can run, in order of preference
 */
public record JobSpec(String queue, long rank, SortedMap<String, String> attributes, List<Request> requests) {
    public static final String DEFAULT_PROJECT = "_pbs_project_default";

    public Optional<String> attribute(String name) {
        return Optional.ofNullable(attributes.get(name));
    }

    public String project() {
        return attributes.getOrDefault("project", DEFAULT_PROJECT);
    }

    /** The group that the job runs as. */
    public String group(Identity owner) {
        return attributes.getOrDefault("group_list", owner.group());
    }
}
