package org.millrace.model.order;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.formula.Formula;
import org.millrace.model.formula.Keywords;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.model.resource.ResourceDef;

/** Checks the settings that order jobs and vnodes against the resources that they name. */
public final class OrderSettings {
    /** What {@code job_sort_key} takes besides resources. */
    public static final List<String> JOB_KEYWORDS = List.of(Keywords.JOB_PRIORITY, Keywords.SHARE, Keywords.OLD_SHARE);

    private OrderSettings() {}

    /** For the server, a queue, a sched or a policy. */
    public static void requireUsable(ConfigObject object, ResourceCatalog catalog) {
        Optional.ofNullable(object.attributes().get("job_sort_formula"))
                .ifPresent(text -> Formula.parse(text).requireKnown(Keywords.ALL, catalog));
        Optional.ofNullable(object.attributes().get("fairshare_usage_res"))
                .ifPresent(text -> Formula.parse(text).requireKnown(List.of(), catalog));
        SortKey.parseAll(object.list("job_sort_key")).forEach(key -> checkJobKey(key, catalog));
        SortKey.parseAll(object.list("node_sort_key")).forEach(key -> checkNodeKey(key, catalog));
        object.list("node_group_key").forEach(name -> checkGroupKey(name, catalog));
        // What the list leaves out goes unchecked, so a misspelt name would let jobs overfill nodes.
        object.list("resources").forEach(name -> require(name, catalog));
        ShareTree.requireValid(object.list("fairshare_tree"));
        checkDynamic(DynamicResource.parseAll(object.list(DynamicResource.SETTING)), catalog);
    }

    /** A setting of this object that would lose its meaning without the resource, if it has one. */
    public static Optional<String> settingThatNames(String resource, ConfigObject object) {
        Stream<String> formulas = Stream.of("job_sort_formula", "fairshare_usage_res")
                .filter(setting -> object.attributes().containsKey(setting))
                .filter(setting -> Formula.parse(object.text(setting).orElseThrow())
                        .names()
                        .contains(resource));
        // Each item of these starts with the resource's name.
        Stream<String> lists = Stream.of(
                        "job_sort_key", "node_sort_key", "node_group_key", "resources", DynamicResource.SETTING)
                .filter(setting ->
                        object.list(setting).stream().anyMatch(item -> item.split("\\s", 2)[0].equals(resource)));
        return Stream.concat(formulas, lists).findFirst();
    }

    private static void checkJobKey(SortKey key, ResourceCatalog catalog) {
        if (key.basis() != SortKey.Basis.TOTAL) {
            throw illegal("assigned and unused belong in node_sort_key, not job_sort_key");
        }
        if (!JOB_KEYWORDS.contains(key.name())) {
            requireNumeric(key, catalog);
        }
    }

    private static void checkNodeKey(SortKey key, ResourceCatalog catalog) {
        boolean consumed = !key.name().equals(SortKey.NODE_PRIORITY)
                && requireNumeric(key, catalog).isConsumedOnNodes();
        if (!consumed && key.basis() != SortKey.Basis.TOTAL) {
            throw illegal(key.name() + " is not consumed on nodes, so none of it is assigned or unused");
        }
    }

    private static void checkGroupKey(String name, ResourceCatalog catalog) {
        ResourceDef resource = require(name, catalog);
        if (resource.type().isNumeric() || !resource.has('h')) {
            throw illegal("node_group_key takes string resources with flag h, which " + name + " is not");
        }
    }

    private static void checkDynamic(List<DynamicResource> all, ResourceCatalog catalog) {
        Set<String> seen = new HashSet<>();
        for (DynamicResource each : all) {
            if (require(each.resource(), catalog).has('h')) {
                throw illegal("server_dyn_res takes job-wide resources, but " + each.resource() + " has flag h");
            }
            if (!seen.add(each.resource())) {
                throw illegal("server_dyn_res has two scripts for " + each.resource());
            }
        }
    }

    private static ResourceDef requireNumeric(SortKey key, ResourceCatalog catalog) {
        ResourceDef resource = require(key.name(), catalog);
        if (!resource.type().isNumeric()) {
            throw illegal("cannot sort by " + key.name() + ", which is not a number, a size or a duration");
        }
        return resource;
    }

    private static ResourceDef require(String name, ResourceCatalog catalog) {
        return catalog.find(name)
                .orElseThrow(() -> PbsError.UNKNOWN_RESOURCE.exception().advising("there is no resource " + name));
    }

    private static PbsException illegal(String advice) {
        return PbsError.BAD_VALUE.exception().advising(advice);
    }
}
