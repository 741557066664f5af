package org.millrace.commands.admission.partition;

import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.millrace.model.access.Role;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.error.PbsError;
import org.millrace.model.partition.PartitionNames;
import org.millrace.model.partition.Partitions;
import org.millrace.owner.Rules;
import org.millrace.owner.Step;
import org.millrace.schemas.admission.AdmissionCommand;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.envelope.Origin;
import org.millrace.schemas.node.NodeCommand;
import org.millrace.schemas.partition.PartitionCommand;
import org.millrace.schemas.partition.PartitionEvent;
import org.millrace.schemas.partition.PartitionRow;

/**
 * Brings new partitions into being. A request that names one waits until a server has made its topics, since a message
 * to a missing topic would stop the sender's stream. The partition is then published, and the request judged again.
 */
public final class Publication {
    private static final int MOST_WAITING = 256;

    /** Each costs every server threads and memory, for good. */
    private static final int MOST_NEW_AT_ONCE = 64;

    private Publication() {}

    public static <S> void addTo(Rules.Builder<S> rules, Function<S, PartitionState> partitions) {
        rules.on(
                        PartitionCommand.AwaitPartition.class,
                        (state, command, step) -> awaitForNode(partitions.apply(state), command, step))
                .on(
                        PartitionCommand.PublishPartitions.class,
                        (state, command, step) -> publish(partitions.apply(state), command.partitions(), step))
                .on(
                        PartitionCommand.NoteTie.class,
                        (state, command, step) -> step.emit(new PartitionEvent.TieNoted(command.node(), command.tie())))
                .apply(
                        PartitionEvent.PartitionsAwaited.class,
                        (state, event, at) -> partitions.apply(state).awaited(event))
                .apply(
                        PartitionEvent.WaitingRequestResumed.class,
                        (state, event, at) -> partitions.apply(state).resumed(event))
                .apply(
                        PartitionEvent.TieNoted.class,
                        (state, event, at) -> partitions.apply(state).tieNoted(event));
    }

    /** The partitions that these objects name and that are not published. */
    public static List<String> missing(List<ConfigObject> objects, Config config) {
        return objects.stream()
                .flatMap(object -> Partitions.namedBy(object).stream())
                .filter(name -> !Partitions.isPublished(config, name))
                .distinct()
                .toList();
    }

    private static void awaitForNode(PartitionState state, PartitionCommand.AwaitPartition command, Step step) {
        step.require(Role.OPERATOR);
        if (Partitions.isPublished(step.config(), command.partition())) {
            step.handOver(command.request().address(), command.request());
        } else {
            await(
                    state,
                    new PartitionRow.WaitingRequest(
                            step.defer(), List.of(command.partition()), List.of(), command.request()),
                    step);
        }
    }

    public static void await(PartitionState state, PartitionRow.WaitingRequest request, Step step) {
        if (state.waiting().size() >= MOST_WAITING) {
            throw PbsError.UNAVAILABLE.exception().advising("too many requests wait for new partitions; try again");
        }
        if (request.partitions().size() > MOST_NEW_AT_ONCE) {
            throw PbsError.TOO_LARGE
                    .exception()
                    .advising("one request names at most " + MOST_NEW_AT_ONCE + " new partitions");
        }
        List<String> taken = new ArrayList<>(Partitions.all(step.config()));
        taken.addAll(state.awaited());
        for (String name : request.partitions()) {
            PartitionNames.require(name);
            requireDistinct(name, taken);
            taken.add(name);
        }
        step.emit(new PartitionEvent.PartitionsAwaited(request));
    }

    /** Kafka refuses a topic whose name differs from another's only in dots and underscores. */
    private static void requireDistinct(String name, List<String> taken) {
        for (String other : taken) {
            if (!other.equals(name) && other.replace('.', '_').equals(name.replace('.', '_'))) {
                throw PbsError.BAD_VALUE
                        .about(Partitions.ATTRIBUTE)
                        .advising(name + " is too like the partition " + other
                                + ": dots and underscores count as the same");
            }
        }
    }

    private static void publish(PartitionState state, List<String> ready, Step step) {
        List<String> fresh = state.awaited().stream()
                .filter(name -> ready.contains(name) && !Partitions.isPublished(step.config(), name))
                .toList();
        if (fresh.isEmpty()) {
            return;
        }
        ConfigObject server = step.config().server();
        SortedMap<String, String> attributes = new TreeMap<>(server.attributes());
        attributes.merge(Partitions.PUBLISHED, String.join(",", fresh), (old, added) -> old + "," + added);
        step.configure(List.of(server.with(attributes)), List.of());
        for (PartitionRow.WaitingRequest request : state.waiting()) {
            if (request.partitions().stream().allMatch(name -> Partitions.isPublished(step.config(), name))) {
                resume(request, step);
            }
        }
    }

    private static void resume(PartitionRow.WaitingRequest request, Step step) {
        Origin origin = request.origin();
        step.emit(new PartitionEvent.WaitingRequestResumed(origin.caller().user(), origin.requestId()));
        NodeCommand.ManageNode nodeChange = request.nodeChange();
        List<AdmissionCommand.Manage> changes = request.configChanges();
        if (step.now().isAfter(origin.deadline())) {
            step.answer(origin, Answer.refusing(PbsError.EXPIRED.exception()));
        } else if (nodeChange != null) {
            step.handOver(origin, nodeChange.address(), nodeChange);
        } else {
            step.handOver(
                    origin,
                    Address.ADMISSION,
                    changes.size() == 1 ? changes.get(0) : new AdmissionCommand.ManageAll(changes));
        }
    }
}
