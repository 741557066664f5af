package org.millrace.model.partition;

import java.util.regex.Pattern;
import org.millrace.model.attribute.Allowed;
import org.millrace.model.error.PbsError;
import org.millrace.model.policy.Scheds;

/** What a partition may be called. Its name is part of the names of its topics. */
public final class PartitionNames {
    private static final Pattern FORM = Pattern.compile("\\w[\\w.-]{0,63}");

    private PartitionNames() {}

    public static void require(String name) {
        if (name.equalsIgnoreCase(Scheds.DEFAULT_PARTITION) || name.equalsIgnoreCase("None")) {
            throw PbsError.DEFAULT_PARTITION_NAME
                    .exception()
                    .advising("for the default partition, leave the attribute unset");
        }
        if (!FORM.matcher(name).matches()) {
            throw PbsError.BAD_VALUE
                    .about("partition")
                    .advising("partition takes one name of up to 64 letters, digits and _.-, not "
                            + Allowed.quoted(name));
        }
    }
}
