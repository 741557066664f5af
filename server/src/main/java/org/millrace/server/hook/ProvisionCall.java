package org.millrace.server.hook;

import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.millrace.model.attribute.Allowed;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.HookEvent;
import org.millrace.model.resource.ResourceCatalog;
import org.millrace.schemas.provision.CallResult;
import org.millrace.schemas.provision.Provision;
import org.millrace.server.hook.process.HookFailure;
import org.millrace.server.hook.process.HookReply;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Calls one {@code provision} hook for one vnode, and reads its reply. */
final class ProvisionCall {
    private static final Logger LOG = LoggerFactory.getLogger(ProvisionCall.class);

    /** It has to fit in a job's comment. */
    private static final int LONGEST_MESSAGE = 500;

    private final HookChain chain;
    private final ClusterView cluster;

    ProvisionCall(HookChain chain, ClusterView cluster) {
        this.chain = chain;
        this.cluster = cluster;
    }

    /** @param current the values that the vnode has, by resource */
    CallResult run(ConfigObject hook, Provision provision, Map<String, String> current, String serverHost) {
        Map<String, Object> details = new TreeMap<>();
        details.put("vnode", provision.vnode());
        details.put("provision", provision.latestCall().values());
        details.put("target", provision.target());
        details.put("current", current);
        Optional.ofNullable(provision.target().get(ResourceCatalog.IMAGE))
                .ifPresent(image -> details.put(ResourceCatalog.IMAGE, image));
        HookCall call = new HookCall(HookEvent.PROVISION, "PBS_Server", serverHost, null, details);
        CallResult result;
        try {
            result = resultOf(chain.call(hook, call, Changes.NONE, cluster));
        } catch (HookFailure failure) {
            result = failed("failed: " + failure.getMessage());
        }
        LOG.info("Hook {} on vnode {}: {} {}", hook.name(), provision.vnode(), result.kind(), result.message());
        return result;
    }

    private CallResult resultOf(HookReply reply) throws HookFailure {
        if (reply.failure() != null) {
            return failed("raised an exception, which the server's log shows. " + reply.failure());
        }
        if (reply.changesObjects()) {
            throw HookFailure.because("a provision hook cannot set attributes");
        }
        boolean refused = Objects.equals(reply.refused(), true);
        if (Objects.equals(reply.accept(), true)) {
            if (refused) {
                throw HookFailure.because("its reply both accepts and refuses");
            }
            boolean reboot = !Objects.equals(reply.reboot(), false);
            return new CallResult(
                    reboot ? CallResult.Kind.DONE_AFTER_REBOOT : CallResult.Kind.DONE, "", reportOf(reply));
        }
        String message = Objects.requireNonNullElse(reply.message(), "");
        String reason = message.isBlank() ? "no reason given" : message;
        return refused
                ? CallResult.of(CallResult.Kind.REFUSED, oneLine(reason))
                : failed("rejected the change: " + reason);
    }

    private SortedMap<String, String> reportOf(HookReply reply) throws HookFailure {
        SortedMap<String, String> report = new TreeMap<>();
        if (reply.report() != null) {
            reply.report().forEach((resource, value) -> report.put(resource, value == null ? "" : value));
        }
        for (Map.Entry<String, String> stated : report.entrySet()) {
            if (!cluster.config().resources().provisioned().containsKey(stated.getKey())) {
                throw HookFailure.because("it reports " + stated.getKey() + ", which is not a provisioning resource");
            }
            if (stated.getValue().length() > Allowed.USUAL_LENGTH || !Allowed.isOneLine(stated.getValue())) {
                throw HookFailure.because("what it reports of " + stated.getKey() + " is not one short line");
            }
        }
        return report;
    }

    private static CallResult failed(String cause) {
        return CallResult.of(CallResult.Kind.FAILED, oneLine(cause));
    }

    private static String oneLine(String text) {
        return text.substring(0, Math.min(text.length(), LONGEST_MESSAGE))
                .replaceAll("\\p{Cntrl}+", " ")
                .strip();
    }
}
