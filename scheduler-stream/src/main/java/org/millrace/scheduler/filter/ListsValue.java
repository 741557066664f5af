package org.millrace.scheduler.filter;

import java.util.List;
import org.millrace.model.provision.VnodeValues;
import org.millrace.schemas.node.Node;
import org.millrace.schemas.scheduler.WaitReason;

/** A chunk's term on a provisioning resource. Whether the vnode has the value now, or can get it, is judged elsewhere. */
public record ListsValue(String name, String asked) implements Constraint {
    @Override
    public String written() {
        return name + "=" + asked;
    }

    @Override
    public boolean accepts(Node vnode) {
        return listedOn(vnode).contains(asked);
    }

    @Override
    public WaitReason.Figures contrast(List<Node> refused) {
        return WaitReason.Figures.mismatch(
                asked, Matching.summary(refused.stream().flatMap(vnode -> listedOn(vnode).stream())));
    }

    private List<String> listedOn(Node vnode) {
        return new VnodeValues(vnode.attributes()).listed(name);
    }
}
