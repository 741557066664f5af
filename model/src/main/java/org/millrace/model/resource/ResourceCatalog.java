package org.millrace.model.resource;

import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Every resource that a cluster knows: the built-in ones and the site's own. */
public final class ResourceCatalog {
    public static final ResourceCatalog BUILT_IN = new ResourceCatalog(List.of());

    private final SortedMap<String, ResourceDef> byName = new TreeMap<>();

    public ResourceCatalog(Collection<ResourceDef> siteResources) {
        Stream.concat(siteResources.stream(), builtIn()).forEach(resource -> byName.put(resource.name(), resource));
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

    public Set<String> names() {
        return Collections.unmodifiableSet(byName.keySet());
    }
}
