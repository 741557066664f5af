package org.millrace.scheduler.pass;

import java.util.ArrayList;
import java.util.List;
import org.millrace.owner.Step;
import org.millrace.scheduler.placement.Numbering;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.pool.Claim;
import org.millrace.schemas.scheduler.Allocation;
import org.millrace.schemas.scheduler.Holding;

/** Gathers one step's starts and requests for grants into few messages of bounded size. */
public final class Proposals {
    private final Step step;
    private final List<Holding> starts = new ArrayList<>();
    private final List<Claim> claims = new ArrayList<>();
    private long startBytes;

    public Proposals(Step step) {
        this.step = step;
    }

    /** Proposes the start, or first asks for the grant that it needs. */
    public void add(Holding holding) {
        if (holding.grant() == Holding.GrantState.ASKED) {
            claims.add(holding.claim());
            return;
        }
        long bytes = Numbering.bytes(holding.allocation());
        if (!starts.isEmpty() && (!isSameOffer(holding) || startBytes + bytes > Numbering.ALLOCATION_BYTES)) {
            sendStarts();
        }
        starts.add(holding);
        startBytes += bytes;
    }

    public void send() {
        if (!starts.isEmpty()) {
            sendStarts();
        }
        PoolMessages.ask(claims, step);
        claims.clear();
    }

    private boolean isSameOffer(Holding holding) {
        Holding first = starts.get(0);
        return first.job().equals(holding.job()) && first.version() == holding.version();
    }

    private void sendStarts() {
        Holding first = starts.get(0);
        List<Allocation> allocations = starts.stream().map(Holding::allocation).toList();
        step.send(
                Address.job(first.job().number()),
                new JobCommand.Start(first.job(), first.version(), allocations, false));
        starts.clear();
        startBytes = 0;
    }
}
