package org.millrace.schemas.run;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.HookEvent;

/** Runs one hook on a node, in a process of its own. It has the code that servers run hooks with. */
public interface HookRunner extends AutoCloseable {
    /**
     * @param details the members of the event that depend on the occasion, by their names in JSON
     * @param lookUp answers a Python hook's questions
     */
    Result run(
            ConfigObject hook,
            HookEvent event,
            Map<String, Object> details,
            NodeHooks all,
            Function<Lookup, Object> lookUp);

    @Override
    void close();

    enum Verdict {
        ACCEPTED,
        REJECTED,
        /** By an exception, a crash or its alarm. Nothing that it set counts. */
        FAILED
    }

    /**
     * @param message why it did not accept, with the hook's name
     * @param vnodes changes, by vnode and then by attribute; an empty value unsets
     * @param variables changes to the environment of the job, or of the program that is being launched
     * @param program null unless it has changed what is being launched
     * @param arguments null unless it has changed them
     */
    record Result(
            Verdict verdict,
            String message,
            SortedMap<String, SortedMap<String, String>> vnodes,
            SortedMap<String, Optional<String>> variables,
            @Nullable String program,
            @Nullable List<String> arguments) {
        public static Result failed(String message) {
            return new Result(Verdict.FAILED, message, new TreeMap<>(), new TreeMap<>(), null, null);
        }
    }
}
