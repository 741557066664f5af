package org.millrace.tools.pbsimport;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.millrace.commands.admission.AdmissionOwner;
import org.millrace.commands.node.NodeOwner;
import org.millrace.ifl.call.Call;
import org.millrace.model.access.Identity;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Verb;
import org.millrace.model.error.PbsException;
import org.millrace.model.partition.Partitions;
import org.millrace.owner.Outcome;
import org.millrace.owner.Owner;
import org.millrace.owner.Shard;
import org.millrace.owner.table.MemoryStore;
import org.millrace.owner.table.Store;
import org.millrace.schemas.admission.AdmissionCommand;
import org.millrace.schemas.envelope.Command;
import org.millrace.schemas.envelope.CommandRecord;
import org.millrace.schemas.envelope.CommonCommand;
import org.millrace.schemas.envelope.CommonEvent;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.Origin;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.node.NodeCommand;

/**
 * Tries changes on a copy of the configuration, with the cluster's own rules. Nodes belong to other shards than the
 * rest, so no one request could make or refuse a whole import. The copy has no jobs and no nodes.
 */
final class Rehearsal {
    private static final Layout LAYOUT = new Layout(1, 1);

    private final Store store = new MemoryStore();
    private final Identity account;
    private long requests;

    private Rehearsal(Identity account) {
        this.account = account;
    }

    /** What a first start on this host would create. */
    static ClusterNow newCluster(String host) {
        Rehearsal empty = new Rehearsal(new Identity("root", host, List.of("root")));
        empty.toAdmission(new AdmissionCommand.Initialize(host)).writeTo(empty.store);
        return new ClusterNow(empty.config(), Map.of());
    }

    /** @param partitions those that the changes name. They count as published, so that no change waits for a server */
    static Rehearsal of(Config config, List<String> partitions) {
        String[] first = config.server().list("server_accounts").get(0).split("@", 2);
        Rehearsal rehearsal = new Rehearsal(new Identity(first[0], first[1], List.of(first[0])));
        SortedMap<String, String> server = new TreeMap<>(config.server().attributes());
        partitions.forEach(name -> server.merge(Partitions.PUBLISHED, name, (old, added) -> old + "," + added));
        List<ConfigObject> objects = config.objects()
                .map(object -> object.kind() == ObjectKind.SERVER ? object.with(server) : object)
                .toList();
        rehearsal.toAdmission(new CommonCommand.Configure(objects, List.of())).writeTo(rehearsal.store);
        return rehearsal;
    }

    Config config() {
        return new Shard<>(new AdmissionOwner(), ShardId.ADMISSION, LAYOUT, store)
                .state()
                .config();
    }

    /** Why the cluster would refuse this change, after those that have been made. */
    Optional<PbsException> refusalOf(Call.Manage change) {
        for (EventRecord record : decide(change).events()) {
            if (record.event() instanceof CommonEvent.Answered answered) {
                try {
                    var unused = answered.answer().orThrow();
                } catch (PbsException refusal) {
                    return Optional.of(refusal);
                }
            }
        }
        return Optional.empty();
    }

    /** Nothing later depends on a node, so none is kept. */
    void make(Call.Manage change) {
        if (change.kind() != ObjectKind.NODE) {
            decide(change).writeTo(store);
        }
    }

    /** Every owner keeps the configuration in the same rows, so a node shard can read admission's. */
    private Outcome decide(Call.Manage change) {
        return change.kind() == ObjectKind.NODE
                ? handle(
                        new NodeOwner(),
                        ShardId.nodes(0),
                        new NodeCommand.ManageNode(Verb.CREATE, change.name(), change.settings()))
                : toAdmission(
                        new AdmissionCommand.Manage(change.verb(), change.kind(), change.name(), change.settings()));
    }

    private Outcome toAdmission(Command command) {
        return handle(new AdmissionOwner(), ShardId.ADMISSION, command);
    }

    private <S> Outcome handle(Owner<S> owner, ShardId shard, Command command) {
        Origin origin = new Origin(account, "rehearsal." + requests++, Instant.EPOCH);
        return new Shard<>(owner, shard, LAYOUT, store).handle(new CommandRecord(origin, true, command), Instant.EPOCH);
    }
}
