package org.millrace.model.resource;

import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Every resource that a cluster knows: the built-in ones and the site's own. */
public final class ResourceCatalog {
    /** The one provisioning resource that hooks written for PBS know of. */
    public static final String IMAGE = "aoe";

    public static final ResourceCatalog BUILT_IN = new ResourceCatalog(List.of());

    private final SortedMap<String, ResourceDef> byName = new TreeMap<>();

    /** Hashed, as every placement looks its terms up here. */
    private final Map<String, ProvisionOptions> provisioned = new LinkedHashMap<>();

    /** A site's row replaces a predefined provisioning resource of its name, and no other built-in one. */
    public ResourceCatalog(Collection<ResourceDef> siteResources) {
        Stream.of(predefined(), siteResources.stream(), builtIn())
                .flatMap(rows -> rows)
                .forEach(resource -> byName.put(resource.name(), resource));
        for (ResourceDef resource : byName.values()) {
            if (resource.provision() != null) {
                provisioned.put(resource.name(), resource.provision());
            }
        }
    }

    private static Stream<ResourceDef> predefined() {
        return Stream.of(
                predefined(IMAGE, new ProvisionOptions(ProvisionOptions.Scope.JOB, 300, false)),
                predefined("eoe", new ProvisionOptions(ProvisionOptions.Scope.ALL, 0, true)),
                predefined("ioe", new ProvisionOptions(ProvisionOptions.Scope.CHUNK, 1800, false)));
    }

    private static ResourceDef predefined(String name, ProvisionOptions options) {
        return new ResourceDef(name, ValueType.STRING_ARRAY, "h", true, options);
    }

    private static Stream<ResourceDef> builtIn() {
        return Stream.of(
                new ResourceDef("alt_wait", ValueType.DURATION, "", true),
                new ResourceDef("arch", ValueType.STRING, "h", true),
                new ResourceDef("cput", ValueType.DURATION, "", true),
                new ResourceDef("host", ValueType.STRING, "h", true),
                new ResourceDef("mem", ValueType.SIZE, "hnq", true),
                new ResourceDef("mpiprocs", ValueType.LONG, "hq", true),
                new ResourceDef("ncpus", ValueType.LONG, "hnq", true),
                new ResourceDef("ngpus", ValueType.LONG, "hnq", true),
                new ResourceDef("nodect", ValueType.LONG, "qr", true),
                new ResourceDef("nodes", ValueType.STRING, "", true),
                new ResourceDef("ompthreads", ValueType.LONG, "h", true),
                new ResourceDef("place", ValueType.STRING, "", true),
                new ResourceDef("pmem", ValueType.SIZE, "", true),
                new ResourceDef("preempt_targets", ValueType.STRING_ARRAY, "", true),
                new ResourceDef("procs", ValueType.LONG, "", true),
                new ResourceDef("select", ValueType.STRING, "", true),
                new ResourceDef("software", ValueType.STRING, "", true),
                new ResourceDef("vmem", ValueType.SIZE, "hnq", true),
                new ResourceDef("vnode", ValueType.STRING, "h", true),
                new ResourceDef("vntype", ValueType.STRING_ARRAY, "h", true),
                new ResourceDef("walltime", ValueType.DURATION, "", true));
    }

    public Optional<ResourceDef> find(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    /** Sorted by name. */
    public Collection<ResourceDef> all() {
        return Collections.unmodifiableCollection(byName.values());
    }

    /** The resources that vnodes are changed to, in order of name. */
    public Map<String, ProvisionOptions> provisioned() {
        return Collections.unmodifiableMap(provisioned);
    }

    public Set<String> names() {
        return Collections.unmodifiableSet(byName.keySet());
    }
}
