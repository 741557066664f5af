package org.millrace.scheduler.filter;

import java.util.List;
import org.millrace.model.resource.ValueType;
import org.millrace.schemas.node.Node;
import org.millrace.schemas.scheduler.WaitReason;

/** A chunk's term on a resource that is not consumed, such as {@code arch=linux} or {@code host=n1}. */
public record HasValue(String name, ValueType type, String asked) implements Constraint {

    @Override
    public String written() {
        return name + "=" + asked;
    }

    @Override
    public boolean accepts(Node vnode) {
        if (name.equals("host")) {
            return namesHost(vnode.host()) || namesHost(valueOn(vnode));
        }
        return Matching.satisfies(type, valueOn(vnode), asked);
    }

    @Override
    public WaitReason.Figures contrast(List<Node> refused) {
        return Matching.contrast(type, refused.stream().map(this::valueOn), asked);
    }

    private String valueOn(Node vnode) {
        return valueOn(vnode, name);
    }

    /** Empty if it is unset. */
    static String valueOn(Node vnode, String name) {
        return switch (name) {
            case "vnode" -> vnode.name();
            case "host" -> vnode.attributes().getOrDefault("resources_available.host", vnode.host());
            default -> vnode.attributes().getOrDefault("resources_available." + name, "");
        };
    }

    /** Host names ignore case, and one of the two may leave out the domain. */
    private boolean namesHost(String host) {
        return host.equalsIgnoreCase(asked) || isShortFor(asked, host) || isShortFor(host, asked);
    }

    private static boolean isShortFor(String brief, String full) {
        return full.indexOf('.') == brief.length() && full.regionMatches(true, 0, brief, 0, brief.length());
    }
}
