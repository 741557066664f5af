package org.millrace.model.formula;

import java.util.List;
import java.util.Map;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.model.resource.ResourceDef;
import org.millrace.model.resource.ValueType;

/** What a sort formula may read besides resources, and how resources become numbers. */
public final class Keywords {
    public static final String JOB_PRIORITY = "job_priority";
    public static final String QUEUE_PRIORITY = "queue_priority";
    public static final String ELIGIBLE_TIME = "eligible_time";
    public static final String SHARE = "fairshare_perc";
    public static final String OLD_SHARE = "fair_share_perc";
    public static final String TREE_USAGE = "fairshare_tree_usage";
    public static final String FACTOR = "fairshare_factor";

    public static final List<String> OF_FAIRSHARE = List.of(SHARE, OLD_SHARE, TREE_USAGE, FACTOR);
    public static final List<String> ALL =
            List.of(JOB_PRIORITY, QUEUE_PRIORITY, ELIGIBLE_TIME, SHARE, OLD_SHARE, TREE_USAGE, FACTOR);

    private Keywords() {}

    /** Sizes count in kb and times in seconds. A resource that is missing or no longer defined is zero. */
    public static double resource(String name, Map<String, Long> amounts, ResourceCatalog catalog) {
        double amount = amounts.getOrDefault(name, 0L);
        return switch (catalog.find(name).map(ResourceDef::type).orElse(ValueType.LONG)) {
            case SIZE -> amount / 1024;
            case FLOAT -> amount / 1000;
            default -> amount;
        };
    }
}
