package org.millrace.schemas.node;

import java.util.List;
import org.millrace.model.config.Setting;
import org.millrace.model.config.Verb;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Command;
import org.millrace.schemas.envelope.UserCommand;
import org.millrace.schemas.run.HostReport;

/** Commands for the owner of a node. */
public sealed interface NodeCommand extends Command {
    record ManageNode(Verb verb, String name, List<Setting> settings) implements NodeCommand, UserCommand {
        @Override
        public Address address() {
            return Address.node(name);
        }
    }

    /**
     * From the gateway: the agent of this vnode's host is in touch.
     *
     * @param join create the vnode if there is none
     */
    record AgentHeard(String name, HostReport report, boolean join) implements NodeCommand {}

    /** From the gateway: the agent of this vnode's host has stopped calling. */
    record AgentSilent(String name) implements NodeCommand {}

    /** From the ledger, in reply to {@link SchedulerCommand.GiveUpNode}. */
    record NodeGivenUp(String name) implements NodeCommand {}

    /** From a vnode's shard to the one that owns its host's name: the vnode has been created or deleted. */
    record NoteGuest(String name, String host, boolean exists) implements NodeCommand {}

    /** From the shard that owns the host's name: whether the vnode has the host to itself. */
    record ShareHost(String name, String host, boolean shared) implements NodeCommand {}
}
