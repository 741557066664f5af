package org.millrace.commands.slot;

import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.millrace.owner.table.Key;
import org.millrace.owner.table.Store;
import org.millrace.owner.table.Table;
import org.millrace.schemas.provision.ChangeTicket;
import org.millrace.schemas.provision.SlotRow;

/** The vnodes that hold provisioning slots, and those that wait for one. */
public final class SlotState {
    private final Table<SlotRow.SlotClaim> rows;
    private final NavigableMap<Long, SlotRow.SlotClaim> waiting = new TreeMap<>();
    private int granted;

    public SlotState(Store store) {
        rows = new Table<>(store, "provision-slot", SlotRow.SlotClaim.class);
        rows.all().forEach(this::index);
    }

    public int granted() {
        return granted;
    }

    public Optional<SlotRow.SlotClaim> longestWaiting() {
        return Optional.ofNullable(waiting.firstEntry()).map(Map.Entry::getValue);
    }

    boolean knows(String vnode) {
        return rows.get(Key.of(vnode)).isPresent();
    }

    void ask(String vnode, ChangeTicket ticket) {
        put(new SlotRow.SlotClaim(vnode, ticket, waiting.isEmpty() ? 0 : waiting.lastKey() + 1, false));
    }

    void grant(String vnode) {
        SlotRow.SlotClaim claim = rows.get(Key.of(vnode)).orElseThrow();
        put(new SlotRow.SlotClaim(vnode, claim.ticket(), claim.place(), true));
    }

    void remove(String vnode) {
        rows.get(Key.of(vnode)).ifPresent(claim -> {
            rows.remove(Key.of(vnode));
            if (claim.granted()) {
                granted--;
            } else {
                waiting.remove(claim.place());
            }
        });
    }

    private void put(SlotRow.SlotClaim claim) {
        remove(claim.vnode());
        rows.put(Key.of(claim.vnode()), claim);
        index(claim);
    }

    private void index(SlotRow.SlotClaim claim) {
        if (claim.granted()) {
            granted++;
        } else {
            waiting.put(claim.place(), claim);
        }
    }
}
