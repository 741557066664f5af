package org.millrace.tools.pbs.control;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.millrace.ifl.Ifl;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.error.PbsError;
import org.millrace.model.order.ShareTree;
import org.millrace.model.order.Shares;
import org.millrace.model.order.UsageList;
import org.millrace.model.resource.ValueType;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;

/** A partition's shares and usage, laid out as {@code pbsfs} prints them. */
final class ShareReport {
    private static final int INDENT = 5;

    private final Shares shares;
    private final String unit;

    private ShareReport(Shares shares, String unit) {
        this.shares = shares;
        this.unit = unit;
    }

    static ShareReport fetch(String sched, Ifl pbs) {
        List<String> wanted = Stream.concat(Stream.of(UsageList.ATTRIBUTE), UsageList.SETTINGS.stream())
                .toList();
        Status status = pbs.query(
                        Query.all(ObjectKind.SCHED).named(List.of(sched)).showing(wanted))
                .orThrow()
                .get(0);
        ShareTree tree = new ShareTree(
                ValueType.items(status.get("fairshare_tree").orElse("")),
                Long.parseLong(status.get("unknown_shares").orElseThrow()));
        return new ShareReport(
                new Shares(tree, UsageList.parse(status.get(UsageList.ATTRIBUTE).orElse(""))),
                status.get("fairshare_usage_res").orElseThrow());
    }

    String table() {
        StringBuilder text = new StringBuilder("Fairshare usage units are in: " + unit + "\n");
        for (String name : downFrom(ShareTree.ROOT)) {
            text.append(String.format(
                    Locale.ROOT,
                    "%-10s: Grp: %-5d  cgrp: %-5d Shares: %-6d Usage: %-6.0f Perc: %6.3f%%\n",
                    name,
                    parentNumber(name),
                    number(name),
                    sharesOf(name),
                    shares.usage(name),
                    100 * shares.share(name)));
        }
        return text.toString();
    }

    String tree() {
        return downFrom(ShareTree.ROOT).stream()
                .map(name -> " "
                                .repeat(Math.max(
                                        1, INDENT * shares.tree().pathTo(name).size())) + name + "(" + number(name)
                        + ")\n")
                .collect(Collectors.joining());
    }

    String entity(String name) {
        requireKnown(name);
        StringBuilder text = new StringBuilder(String.format(
                Locale.ROOT,
                """
                fairshare entity: %s
                Resgroup\t\t: %d
                cresgroup\t\t: %d
                Shares\t\t\t: %d
                Percentage\t\t: %f%%
                fairshare_tree_usage\t: %f
                usage\t\t\t: %.0f (%s)
                usage/perc\t\t: %.0f
                Path from root:\s
                """,
                name,
                parentNumber(name),
                number(name),
                sharesOf(name),
                100 * shares.share(name),
                shares.treeUsage(name),
                shares.usage(name),
                unit,
                debt(name)));
        Stream.concat(Stream.of(ShareTree.ROOT), shares.tree().pathTo(name).stream())
                .forEach(step -> text.append(String.format(
                        Locale.ROOT,
                        "%-10s: %5d %10.0f / %5.3f = %.0f\n",
                        step,
                        number(step),
                        shares.usage(step),
                        shares.share(step),
                        debt(step))));
        return text.toString();
    }

    String comparison(String first, String second) {
        requireKnown(first);
        requireKnown(second);
        int order = Arrays.compare(shares.debts(first, Map.of()), shares.debts(second, Map.of()));
        if (order == 0) {
            return first + " == " + second + "\n";
        }
        return (order < 0 ? first : second) + "\n";
    }

    private void requireKnown(String name) {
        if (!shares.tree().contains(name) && !shares.unknown().contains(name)) {
            throw PbsError.BAD_VALUE.saying("Fairshare Entity " + name + " does not exist.");
        }
    }

    /** Depth first. */
    private List<String> downFrom(String top) {
        List<String> names = new ArrayList<>(List.of(top));
        if (top.equals(ShareTree.UNKNOWN)) {
            names.addAll(shares.unknown());
        } else if (shares.tree().isGroup(top)) {
            shares.tree().members().stream()
                    .filter(member -> member.parent().equals(top))
                    .forEach(member -> names.addAll(downFrom(member.name())));
        }
        return names;
    }

    private int number(String name) {
        return shares.tree().member(name).map(ShareTree.Member::number).orElse(name.equals(ShareTree.ROOT) ? 0 : -1);
    }

    private int parentNumber(String name) {
        return name.equals(ShareTree.ROOT) ? -1 : number(shares.tree().parentOf(name));
    }

    private long sharesOf(String name) {
        return shares.tree().member(name).map(ShareTree.Member::shares).orElse(name.equals(ShareTree.ROOT) ? -1L : 1L);
    }

    private double debt(String name) {
        return shares.share(name) == 0 ? -1 : shares.usage(name) / shares.share(name);
    }
}
