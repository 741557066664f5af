package org.millrace.model.request;

import java.util.Map;
import java.util.Optional;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.error.Spelling;
import org.millrace.model.preemption.PreemptTargets;
import org.millrace.model.resource.ForeignResources;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.model.resource.ResourceDef;
import org.millrace.model.resource.ValueType;

/** Checks the name and value of a single resource in a request, and words the refusals. */
public final class ResourceValues {
    private static final String JOB_WIDE = "Resource_List.";
    private static final int QUOTED_LENGTH = 80;
    private static final Map<String, String> FOREIGN_NAMES = Map.of(
            "ppn", "ppn belongs in nodes=2:ppn=4; in select, write ncpus",
            "partition", "write -W partition=NAME, or name a queue with -q",
            "gpus", "did you mean ngpus?",
            "time", "did you mean walltime?",
            "h_rt", "did you mean walltime?",
            "h_vmem", "did you mean mem?",
            "memory", "did you mean mem?",
            "cores", "did you mean ncpus?");

    private ResourceValues() {}

    /** The canonical text of a value in a job's resource list. */
    public static String jobWide(String name, String value, ResourceCatalog catalog) {
        ResourceDef resource = catalog.find(name)
                .orElseThrow(
                        () -> PbsError.UNKNOWN_RESOURCE.about(JOB_WIDE + name).advising(insteadOf(name, catalog)));
        if (name.equals(PreemptTargets.RESOURCE)) {
            PreemptTargets.parse(value, catalog);
        }
        return canonical(resource, value).orElseThrow(() -> illegal(name, expectation(resource, value)));
    }

    static Term inChunk(String name, String value, ResourceCatalog catalog) {
        ResourceDef resource = catalog.find(name).orElseThrow(() -> unknownInChunk(name, catalog));
        if (!resource.isHostLevel()) {
            throw jobWideInChunk(name);
        }
        return new Term(
                name,
                canonical(resource, value)
                        .orElseThrow(() ->
                                PbsError.BAD_VALUE.about("select." + name).advising(expectation(resource, value))));
    }

    /** A term of a chunk as a request holds it. */
    static Term inChunk(Term written, ResourceCatalog catalog) {
        String name = written.resource();
        if (written.compares()) {
            requireComparable(catalog.find(name).orElseThrow(() -> unknownInChunk(name, catalog)), written.operator());
        }
        return new Term(
                name,
                written.operator(),
                inChunk(name, Quoting.unquote(written.value()), catalog).value());
    }

    private static void requireComparable(ResourceDef resource, Operator operator) {
        String name = resource.name();
        if (!resource.isHostLevel()) {
            throw operatorRefused(name, name + " is job-wide, and only properties of nodes can be compared");
        }
        if (resource.isConsumable()) {
            throw operatorRefused(
                    name, "jobs use up " + name + ", so write " + name + "=AMOUNT for what each chunk takes");
        }
        if (resource.isProvisioned()) {
            throw operatorRefused(name, "nodes are changed to one value of " + name + ", so write " + name + "=VALUE");
        }
        if (operator.orders() && (resource.type() == ValueType.BOOLEAN || resource.type() == ValueType.STRING_ARRAY)) {
            throw operatorRefused(name, "the values of " + name + " have no order; write == or !=");
        }
    }

    public static PbsException operatorRefused(String name, String advice) {
        return PbsError.OPERATOR_NOT_ALLOWED
                .saying(PbsError.OPERATOR_NOT_ALLOWED.text() + ": " + name)
                .advising(advice);
    }

    public static PbsException illegal(String name, String advice) {
        return PbsError.BAD_VALUE.about(JOB_WIDE + name).advising(advice);
    }

    static PbsException unknownInChunk(String name, ResourceCatalog catalog) {
        return PbsError.UNKNOWN_RESOURCE.saying("Unknown resource: " + name).advising(insteadOf(name, catalog));
    }

    static PbsException jobWideInChunk(String name) {
        return PbsError.INVALID_IN_SELECT
                .saying(PbsError.INVALID_IN_SELECT.text() + ": " + name)
                .advising(name + " is job-wide, so put a comma before it in place of the colon");
    }

    static String quoted(String text) {
        return '"' + (text.length() > QUOTED_LENGTH ? text.substring(0, QUOTED_LENGTH) + "..." : text) + '"';
    }

    private static String insteadOf(String name, ResourceCatalog catalog) {
        if (FOREIGN_NAMES.containsKey(name)) {
            return FOREIGN_NAMES.get(name);
        }
        if (ForeignResources.include(name)) {
            return "Millrace lacks PBS's resource " + name + "; leave it out";
        }
        String nearest = Spelling.suggestion(name, catalog.names());
        return nearest.isEmpty()
                ? "this cluster has no resource " + name + "; a manager can define it with qmgr's \"create resource\""
                : nearest;
    }

    private static Optional<String> canonical(ResourceDef resource, String value) {
        boolean isAmount = resource.type().isNumeric() && (resource.builtIn() || resource.isConsumable());
        return resource.type()
                .canonical(value)
                .filter(text -> !text.isBlank() && text.chars().noneMatch(ResourceValues::isUnprintable))
                .filter(text -> !(isAmount && text.startsWith("-")));
    }

    private static boolean isUnprintable(int character) {
        return Character.isISOControl(character) && character != '\t';
    }

    private static String expectation(ResourceDef resource, String value) {
        return resource.name() + " cannot be " + quoted(value) + "; write " + example(resource.type());
    }

    private static String example(ValueType type) {
        return switch (type) {
            case LONG, TIMESTAMP -> "a whole number, such as 4";
            case FLOAT -> "a number, such as 1.5";
            case SIZE -> "a size, such as 512mb or 4gb";
            case DURATION -> "a time as HH:MM:SS, such as 01:30:00";
            case BOOLEAN -> "true or false";
            case STRING, STRING_ARRAY -> "one line of text";
        };
    }
}
