package org.millrace.model.order;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.millrace.model.attribute.Allowed;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;

/** Who is entitled to how much: {@code fairshare_tree}, beside the group that holds everyone whom it leaves out. */
public final class ShareTree {
    public static final String ROOT = "TREEROOT";
    public static final String UNKNOWN = "unknown";

    private static final int DEEPEST = 32;

    /** A name may hold a colon, as in {@code staff:alice}. */
    private static final Pattern ITEM = Pattern.compile("(\\S+):([^\\s:]+):(\\d{1,9})");

    /** @param number the root is 0 and the unknown group 1; the others follow as they are listed */
    public record Member(String name, String parent, long shares, int number) {}

    private final Map<String, Member> members = new LinkedHashMap<>();
    private final Map<String, Long> sharesUnder = new HashMap<>();

    /** Refuses items that do not make a tree. Each parent must come before its children. */
    public ShareTree(List<String> items, long unknownShares) {
        add(UNKNOWN, ROOT, unknownShares);
        for (String item : items) {
            Matcher parts = ITEM.matcher(item);
            if (!parts.matches()) {
                throw fault(item, "is not NAME:PARENT:SHARES");
            }
            String name = parts.group(1);
            String parent = parts.group(2).equals("root") ? ROOT : parts.group(2);
            if (contains(name)) {
                throw fault(item, "repeats the name " + name);
            }
            if (!contains(parent) || parent.equals(UNKNOWN)) {
                throw fault(item, "needs as its parent root, or a group that is listed before it");
            }
            add(name, parent, Long.parseLong(parts.group(3)));
            if (pathTo(name).size() > DEEPEST) {
                throw fault(item, "is more than " + DEEPEST + " levels deep");
            }
        }
    }

    static void requireValid(List<String> items) {
        var unused = new ShareTree(items, 0);
    }

    public boolean contains(String name) {
        return name.equals(ROOT) || members.containsKey(name);
    }

    public boolean isGroup(String name) {
        return name.equals(UNKNOWN) || sharesUnder.containsKey(name);
    }

    public Optional<Member> member(String name) {
        return Optional.ofNullable(members.get(name));
    }

    /** All but the root, each after its parent. */
    public List<Member> members() {
        return List.copyOf(members.values());
    }

    /** From a child of the root down to the entity. */
    public List<String> pathTo(String entity) {
        Deque<String> path = new ArrayDeque<>();
        for (String name = entity; !name.equals(ROOT); name = parentOf(name)) {
            path.addFirst(name);
        }
        return List.copyOf(path);
    }

    public String parentOf(String entity) {
        return member(entity).map(Member::parent).orElse(UNKNOWN);
    }

    /** A member's part of its parent's shares, from 0 to 1. */
    double partOfParent(Member member) {
        return member.shares() == 0 ? 0 : (double) member.shares() / sharesUnder.getOrDefault(member.parent(), 1L);
    }

    private void add(String name, String parent, long shares) {
        members.put(name, new Member(name, parent, shares, members.size() + 1));
        sharesUnder.merge(parent, shares, Long::sum);
    }

    private static PbsException fault(String item, String fault) {
        return PbsError.BAD_VALUE.exception().advising("in fairshare_tree, " + Allowed.quoted(item) + " " + fault);
    }
}
