package org.millrace.scheduler.ledger;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.millrace.schemas.scheduler.Allocation;
import org.millrace.schemas.scheduler.Holding;

/** The {@code exec_host} positions and GPU device numbers that are taken on one host. */
public final class HostLoad {
    private final BitSet positions = new BitSet();

    /** A device has more than one user only after {@code qrun -H} has overcommitted the host. */
    private final Map<Integer, Long> gpuUsers = new HashMap<>();

    public int freePositionFrom(int position) {
        return positions.nextClearBit(position);
    }

    public int freeGpuFrom(int device) {
        int free = device;
        while (gpuUsers.containsKey(free)) {
            free++;
        }
        return free;
    }

    public boolean isTaken(int gpu) {
        return gpuUsers.containsKey(gpu);
    }

    void count(Holding holding, Allocation.Slot slot, int sign) {
        positions.set(slot.position(), sign > 0);
        if (holding.holds("ngpus")) {
            slot.gpus().forEach(device -> Counts.add(gpuUsers, device, sign));
        }
    }
}
