package org.millrace.server.hook;

import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.millrace.model.attribute.AttributeDef;
import org.millrace.model.attribute.AttributeTable;
import org.millrace.model.config.HookEvent;
import org.millrace.schemas.run.HookDesk;

/**
 * The attributes that the hooks of an event may set.
 *
 * @param job of the event's own job or reservation
 * @param node of any vnode
 */
record Settable(List<String> job, List<String> node) {
    private static final List<String> ON_START = List.of("Output_Path", "Error_Path", "Resource_List", "Variable_List");
    private static final List<String> ON_REJECTED_START =
            List.of("Execution_Time", "Hold_Types", "project", "depend", "Resource_List");

    /** While the hook runs, and its verdict is not known. */
    static Settable during(HookEvent event) {
        return switch (event) {
            case QUEUEJOB ->
                new Settable(
                        names(
                                AttributeTable.JOB,
                                row -> !row.isReadOnly() || row.shape() == AttributeDef.Shape.VARIABLES),
                        List.of());
            case MODIFYJOB ->
                new Settable(
                        names(
                                AttributeTable.JOB,
                                row -> !row.isReadOnly() && row.until() != AttributeDef.Until.SUBMISSION),
                        List.of());
            case RESVSUB -> new Settable(names(AttributeTable.RESERVATION, row -> !row.isReadOnly()), List.of());
            case MOVEJOB -> new Settable(List.of("queue"), List.of());
            case RUNJOB ->
                new Settable(
                        Stream.concat(ON_START.stream(), ON_REJECTED_START.stream())
                                .toList(),
                        List.of("state", "comment"));
            case EXECJOB_BEGIN, EXECJOB_PROLOGUE -> new Settable(List.of("Variable_List"), HookDesk.SETTABLE);
            case EXECJOB_LAUNCH, EXECJOB_EPILOGUE, EXECJOB_END, EXECHOST_STARTUP, EXECHOST_PERIODIC ->
                new Settable(List.of(), HookDesk.SETTABLE);
            case PROVISION -> new Settable(List.of(), List.of());
            case PERIODIC -> new Settable(List.of(), names(AttributeTable.NODE, row -> !row.isReadOnly()));
        };
    }

    static Settable after(HookEvent event, boolean accepted) {
        if (event != HookEvent.RUNJOB) {
            return during(event);
        }
        return accepted
                ? new Settable(ON_START, List.of())
                : new Settable(ON_REJECTED_START, during(event).node());
    }

    private static List<String> names(AttributeTable table, Predicate<AttributeDef> isSettable) {
        return table.all().stream().filter(isSettable).map(AttributeDef::name).toList();
    }

    boolean allowsOnJob(String name) {
        return job.contains(AttributeTable.baseOf(name));
    }

    /** The names of the changes that are not allowed. */
    List<String> forbidden(Changes toJob, Map<String, Changes> toVnodes) {
        return Stream.concat(
                        toJob.values().keySet().stream().filter(name -> !allowsOnJob(name)),
                        toVnodes.values().stream()
                                .flatMap(changes -> changes.values().keySet().stream())
                                .filter(name -> !node.contains(AttributeTable.baseOf(name)))
                                .map(name -> "vnode " + name))
                .toList();
    }
}
