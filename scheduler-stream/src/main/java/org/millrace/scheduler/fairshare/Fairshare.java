package org.millrace.scheduler.fairshare;

import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.millrace.model.attribute.EntityLimits;
import org.millrace.model.formula.Formula;
import org.millrace.model.formula.Keywords;
import org.millrace.model.order.ShareTree;
import org.millrace.model.order.Shares;
import org.millrace.model.policy.PolicySettings;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.schemas.admission.Tally;

/** The fairshare settings: who is charged for a job, how much, and what each is entitled to. */
public final class Fairshare {
    /** For a job without a walltime, until it is charged for what it has really held. */
    private static final long GUESSED_SECONDS = 3600;

    private final ResourceCatalog catalog;
    private final ShareTree tree;
    private final String entityKind;
    private final Formula price;
    private final long decaySeconds;
    private final double decayFactor;
    private final boolean hasTree;
    private @Nullable Shares shares;
    private long sharesVersion;

    public Fairshare(PolicySettings settings, ResourceCatalog catalog) {
        this.catalog = catalog;
        tree = new ShareTree(
                settings.list("fairshare_tree"),
                settings.number("unknown_shares").orElseThrow());
        hasTree = !settings.list("fairshare_tree").isEmpty();
        entityKind = settings.text("fairshare_entity").orElseThrow();
        price = Formula.parse(settings.text("fairshare_usage_res").orElseThrow());
        decaySeconds = settings.number("fairshare_decay_time").orElseThrow();
        decayFactor = settings.decimal("fairshare_decay_factor").orElseThrow();
    }

    public boolean hasTree() {
        return hasTree;
    }

    public String entityOf(Tally.Holder holder) {
        return switch (entityKind) {
            case "egroup" -> holder.group();
            case "egroup:euser" -> holder.group() + ":" + holder.user();
            case "queue" -> holder.queue();
            case "project" -> holder.project();
            default -> holder.user();
        };
    }

    public boolean givesSharesTo(Tally.Holder holder) {
        return tree.pathTo(entityOf(holder)).stream()
                .flatMap(name -> tree.member(name).stream())
                .allMatch(member -> member.shares() > 0);
    }

    /** Whether the entity depends on a job's user, group or project. */
    public boolean looksAt(EntityLimits.Scope scope) {
        return entityKind.contains(scope.name().toLowerCase(Locale.ROOT));
    }

    /** As of the last charge. */
    public Shares shares(UsageBook book) {
        if (shares == null || sharesVersion != book.version()) {
            shares = new Shares(tree, book.byEntity());
            sharesVersion = book.version();
        }
        return shares;
    }

    /** What a job will cost if it runs for all its walltime. */
    public double expectedCost(Map<String, Long> amounts) {
        return cost(amounts, amounts.getOrDefault("walltime", GUESSED_SECONDS));
    }

    /** What it costs to have held these amounts for so long. Every CPU counts as busy throughout. */
    double cost(Map<String, Long> amounts, double seconds) {
        return Math.max(0, price.valueFor(name -> switch (name) {
            case "walltime" -> seconds;
            case "cput" -> seconds * amounts.getOrDefault("ncpus", 0L);
            default -> Keywords.resource(name, amounts, catalog);
        }));
    }

    ShareTree tree() {
        return tree;
    }

    long decaySeconds() {
        return decaySeconds;
    }

    double decayFactor() {
        return decayFactor;
    }
}
