package org.millrace.model.attribute;

import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.millrace.model.access.Role;
import org.millrace.model.attribute.AttributeDef.QueueScope;
import org.millrace.model.resource.ResourceCatalog;

/** Writes {@code docs/reference.md} from the attribute tables and the built-in resources. */
final class ReferencePage {
    private static final String INTRODUCTION = """
            # Attribute and resource reference

            <!-- Generated from the attribute tables. To rewrite it: mvn -pl model test -Dtest=ReferencePageTest -Dupdate -->

            These are all the attributes that Millrace acts on, in the order of listings. Any other is refused by name.
            Attribute names can be typed in any case; resource names cannot. The [admin's guide](admin-guide.md) shows
            them in use.

            - **Set by** gives the least role that may set the attribute. A manager may do all that an operator may.
              An empty cell means read-only.
            - `NAME.RES` holds one value for each resource, as in `resources_max.walltime`.
            - **Limits** are written `[u:USER=N],[g:GROUP=N],[p:PROJECT=N],[o:PBS_ALL=N]`. The name `PBS_GENERIC` stands
              for each user, group or project that has no limit of its own.
            - A flag with no default is off until it is set.
            """;

    private static final Map<String, String> RESOURCES = Map.ofEntries(
            Map.entry("alt_wait", "How long after its `etime` a job may use this [alternative](alternatives.md)."),
            Map.entry("aoe", "The OS image that a chunk's vnodes are [provisioned](provisioning.md) with."),
            Map.entry("arch", "The host's operating system, as its agent reports it."),
            Map.entry("cput", "The most CPU time that the job may use."),
            Map.entry("eoe", "The power profile that a chunk's vnodes are provisioned with."),
            Map.entry("host", "The host that a chunk must run on."),
            Map.entry("ioe", "The firmware or other infrastructure mode that a chunk's vnodes are provisioned with."),
            Map.entry("mem", "Memory for a chunk. The job is ended if it uses more."),
            Map.entry("mpiprocs", "The lines that a chunk gets in `$PBS_NODEFILE`."),
            Map.entry("ncpus", "CPUs for a chunk."),
            Map.entry("ngpus", "GPUs for a chunk, named in `CUDA_VISIBLE_DEVICES`."),
            Map.entry("nodect", "The number of chunks."),
            Map.entry("nodes", "Torque's form of `select`, as in `2:ppn=4`."),
            Map.entry("ompthreads", "The value of `OMP_NUM_THREADS`."),
            Map.entry("place", "How chunks are laid on nodes, as in `scatter:excl`."),
            Map.entry("pmem", "The most memory that one process may use."),
            Map.entry(
                    "preempt_targets",
                    "The only jobs that it may preempt: items `queue=NAME` and `Resource_List.NAME=VALUE`, or `None`."),
            Map.entry("procs", "Torque's form for so many chunks of one CPU."),
            Map.entry("select", "The job's chunks, as in `2:ncpus=4:mem=8gb`."),
            Map.entry("software", "A label for the program that the job runs, for routing and the accounting log."),
            Map.entry("vmem", "Virtual memory for a chunk."),
            Map.entry("vnode", "The vnode that a chunk must run on."),
            Map.entry("vntype", "Labels that a site gives its vnodes."),
            Map.entry("walltime", "The longest that the job may run."));

    private ReferencePage() {}

    static String text() {
        return String.join(
                "\n",
                INTRODUCTION,
                section("Server", "", AttributeTable.SERVER),
                section("Queue", "", AttributeTable.QUEUE),
                section("Node", "", AttributeTable.NODE),
                section("Resource definition", "", AttributeTable.RESOURCE),
                section("Hook", "Only the accounts in `server_accounts` see or change hooks.\n\n", AttributeTable.HOOK),
                section(
                        "Sched",
                        "[Scheds, policies and time windows](policies.md) explains these.\n\n",
                        AttributeTable.SCHED),
                section("Policy", "", AttributeTable.POLICY),
                section("Time window", "", AttributeTable.TIME_WINDOW),
                section("Job", "", AttributeTable.JOB),
                section("Reservation", "", AttributeTable.RESERVATION),
                builtInResources());
    }

    private static String section(String title, String note, AttributeTable table) {
        return "## " + title + " attributes\n\n" + note
                + row("Attribute", "Takes", "Default", "Set by", "Meaning") + "|---|---|---|---|---|\n"
                + table.all().stream().map(ReferencePage::row).collect(Collectors.joining());
    }

    private static String row(AttributeDef attribute) {
        String name = attribute.name() + (attribute.holdsResources() ? ".RES" : "");
        String defaultValue = attribute.defaultValue() == null ? "" : "`" + attribute.defaultValue() + "`";
        return row("`" + name + "`", takes(attribute), defaultValue, setter(attribute), meaning(attribute));
    }

    private static String takes(AttributeDef attribute) {
        if (attribute.isReadOnly()) {
            return "";
        }
        if (attribute.holdsLimits()) {
            return "limits";
        }
        return attribute.holdsResources()
                ? "the resource's type"
                : attribute.takes().replace("*", "\\*");
    }

    private static String setter(AttributeDef attribute) {
        if (attribute.setter() != Role.USER) {
            return attribute.setter() == null ? "" : lowerCase(attribute.setter());
        }
        return switch (attribute.until()) {
            case SUBMISSION -> "owner, at submission";
            case WAITING -> "owner, until it runs";
            case RUNNING -> "owner";
        };
    }

    private static String meaning(AttributeDef attribute) {
        StringBuilder meaning = new StringBuilder(attribute.doc());
        if (attribute.queues() != QueueScope.ALL) {
            meaning.append(attribute.queues() == QueueScope.ROUTE ? " Routing" : " Execution")
                    .append(" queues only.");
        }
        if (attribute.isReadOnly() && attribute.reader() != Role.USER) {
            meaning.append(" Seen by ").append(lowerCase(attribute.reader())).append("s.");
        }
        return meaning + (attribute.onlyWhenNamed() ? " Shown only when named." : "");
    }

    private static String builtInResources() {
        return "## Built-in resources\n\nThe flags are those of a [resource definition](#resource-definition-attributes).\n\n"
                + row("Resource", "Type", "Flags", "Meaning") + "|---|---|---|---|\n"
                + ResourceCatalog.BUILT_IN.all().stream()
                        .map(resource -> row(
                                "`" + resource.name() + "`",
                                lowerCase(resource.type()),
                                resource.flags(),
                                Objects.requireNonNull(RESOURCES.get(resource.name()), "describe " + resource.name())))
                        .collect(Collectors.joining());
    }

    private static String row(String... cells) {
        return Arrays.stream(cells)
                .map(cell -> cell.replace("|", "\\|"))
                .collect(Collectors.joining(" | ", "| ", " |\n"));
    }

    private static String lowerCase(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
