package org.millrace.model.resource;

import java.util.Set;

/** The resources that are built into OpenPBS, and not into Millrace. A site may define its own of these names. */
public final class ForeignResources {
    private static final Set<String> NAMES = Set.of(
            "accelerator",
            "accelerator_group",
            "accelerator_memory",
            "accelerator_model",
            "cpupercent",
            "energy",
            "file",
            "hbmem",
            "hpm",
            "max_walltime",
            "min_walltime",
            "naccelerators",
            "nchunk",
            "nice",
            "nodemask",
            "partition",
            "pcap_accelerator",
            "pcap_node",
            "pcput",
            "pe_mask",
            "pgov",
            "pstate",
            "pvmem",
            "resc",
            "site",
            "soft_walltime",
            "ssinodes");

    private ForeignResources() {}

    public static boolean include(String name) {
        return NAMES.contains(name);
    }
}
