package org.millrace.commands.token;

import static org.assertj.core.api.Assertions.assertThat;
import static org.millrace.commands.admission.ShardRig.ALICE;
import static org.millrace.commands.admission.ShardRig.BOB;
import static org.millrace.commands.admission.ShardRig.ROOT;
import static org.millrace.commands.admission.ShardRig.answers;
import static org.millrace.commands.admission.ShardRig.refused;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.millrace.commands.admission.AdmissionRig;
import org.millrace.model.access.BearerToken;
import org.millrace.model.access.Identity;
import org.millrace.model.access.TokenSummary;
import org.millrace.model.error.PbsError;
import org.millrace.schemas.token.TokenCommand.AddJoinToken;
import org.millrace.schemas.token.TokenCommand.AddToken;
import org.millrace.schemas.token.TokenCommand.JoinHost;
import org.millrace.schemas.token.TokenCommand.RevokeTokens;

class TokensTest {
    private static final long HOUR = 3600;
    private static final Identity ROOT_OF_N1 = new Identity("root", "n1", List.of("root"));

    private final AdmissionRig rig = AdmissionRig.startedBy(ROOT);
    private int secrets;

    @AfterEach
    void replayGivesTheSameRows() {
        rig.assertThatReplayGivesTheSameRows();
    }

    @Test
    void aTokenLastsForItsLifetimeAndOnlyItsWholeHashFindsIt() {
        String hash = tokenOf(ALICE);

        rig.after(Duration.ofSeconds(HOUR - 1));
        assertThat(isValid(hash)).isTrue();
        assertThat(isValid(BearerToken.idOf(hash) + "0".repeat(52))).isFalse();
        rig.after(Duration.ofSeconds(1));
        assertThat(isValid(hash)).isFalse();
        assertThat(listedFor(ROOT)).isEmpty();
        tokenOf(BOB);
        assertThat(rig.state().tokens().withId(BearerToken.idOf(hash))).isEmpty();
    }

    @Test
    void usersListAndRevokeTheirOwnTokensAndManagersAny() {
        String alices = tokenOf(ALICE);
        String bobs = tokenOf(BOB);
        joinToken(true, "n*");

        assertThat(listedFor(ALICE)).containsExactly("alice@head");
        assertThat(listedFor(ROOT)).containsExactlyInAnyOrder("alice@head", "bob@head", "n*");
        refused(PbsError.BAD_VALUE, () -> revoke(ALICE, BearerToken.idOf(bobs), null, null));
        refused(PbsError.UNAUTHORIZED, () -> revoke(ALICE, null, "bob", null));
        refused(PbsError.INVALID_REQUEST, () -> revoke(ROOT, null, null, null));
        assertThat(revoke(new Identity("alice", "n1", List.of()), null, "alice", null))
                .isEqualTo("0");
        assertThat(revoke(ALICE, null, null, "head")).isEqualTo("1");
        assertThat(isValid(alices)).isFalse();
        assertThat(isValid(bobs)).isTrue();
        assertThat(revoke(ROOT, null, "bob", null)).isEqualTo("1");
        assertThat(listedFor(ROOT)).containsExactly("n*");
    }

    @Test
    void moreTokensThanFitInOneRecordAreRevokedAtOnce() {
        for (int i = 0; i < 2500; i++) {
            tokenOf(ALICE);
        }

        assertThat(revoke(ALICE, null, "alice", null)).isEqualTo("2500");
        assertThat(listedFor(ROOT)).isEmpty();
    }

    @Test
    void nobodyTakesOverATokenByItsHash() {
        String agents = join(joinToken(false, "n1"), "n1");

        refused(PbsError.BAD_VALUE, () -> rig.ask(BOB, new AddToken(agents, HOUR, null)));
    }

    @Test
    void aJoinTokenIsUsedUpButARepeatOfItsUseSucceeds() {
        String invitation = joinToken(false, "n1", "n2");
        String agents = join(invitation, "n1");

        rig.relay(ROOT, new JoinHost(invitation, "n1", agents));
        refused(PbsError.BAD_CREDENTIAL, () -> join(invitation, "n2"));
        assertThat(listedFor(ROOT)).containsExactly("n1");
    }

    @Test
    void aReusableTokenServesItsHostsUntilItExpiresAndEachJoinReplacesTheLast() {
        String invitation = joinToken(true, "n*.site");
        String beforeReboot = join(invitation, "n1.site");
        String afterReboot = join(invitation, "N1.site");
        String neighbours = join(invitation, "n2.site");

        refused(PbsError.UNAUTHORIZED, () -> join(invitation, "login.site"));
        refused(PbsError.UNAUTHORIZED, () -> join(invitation, "n1-site"));
        refused(PbsError.BAD_VALUE, () -> join(invitation, "n*.site"));
        rig.after(Duration.ofSeconds(HOUR));
        refused(PbsError.BAD_CREDENTIAL, () -> join(invitation, "n3.site"));
        assertThat(List.of(beforeReboot, afterReboot, neighbours))
                .map(this::isValid)
                .containsExactly(false, true, true);
    }

    @Test
    void aPatternTakesOverNeitherAServerNorAHostThatJoinedByName() {
        String anyHost = joinToken(true, "*");
        join(joinToken(false, "login"), "login");

        refused(PbsError.UNAUTHORIZED, () -> join(anyHost, "HEAD"));
        refused(PbsError.UNAUTHORIZED, () -> join(anyHost, "Login"));
        assertThat(isValid(join(joinToken(false, "head"), "head"))).isTrue();
    }

    @Test
    void onlyAJoinTokenFromTheServersOwnAccountLetsAHostIn() {
        rig.qmgr("set server", "managers=alice@head");

        refused(PbsError.UNAUTHORIZED, () -> rig.ask(ALICE, new AddJoinToken(newHash(), HOUR, List.of("n1"), false)));
        refused(PbsError.BAD_CREDENTIAL, () -> join(tokenOf(ROOT), "n1"));
        refused(PbsError.BAD_CREDENTIAL, () -> join(join(joinToken(false, "n1"), "n1"), "n2"));
        refused(PbsError.BAD_VALUE, () -> joinToken(false));
        refused(PbsError.BAD_VALUE, () -> joinToken(false, "n[1-4]"));
    }

    @Test
    void revokingAHostTakesItsUsersTokensToo() {
        String invitation = joinToken(true, "n*");
        join(invitation, "n1");
        join(invitation, "n2");
        tokenOf(new Identity("alice", "n1", List.of()));
        tokenOf(ALICE);

        assertThat(revoke(ROOT, null, null, "n1")).isEqualTo("2");
        assertThat(listedFor(ROOT)).containsExactlyInAnyOrder("n*", "n2", "alice@head");
    }

    @Test
    void anotherHostsRootIsNoManagerAndSubmitsOnlyOnceAServersRootListsIt() {
        Identity managerOnN1 = new Identity("alice", "n1", List.of());
        refused(PbsError.UNAUTHORIZED, () -> rig.manage(ROOT_OF_N1, "set server", "comment=mine"));
        refused(PbsError.BAD_USER, () -> rig.qsub(ROOT_OF_N1));
        rig.qmgr("set server", "managers=root@n1,alice@n1", "flatuid=true");
        refused(PbsError.BAD_USER, () -> rig.qsub(ROOT_OF_N1));
        refused(PbsError.UNAUTHORIZED, () -> rig.manage(ROOT_OF_N1, "set server", "acl_roots=root@n1"));
        assertThat(rig.config().isSameUser(ROOT_OF_N1, ROOT)).isFalse();
        assertThat(rig.config().isSameUser(managerOnN1, ALICE)).isTrue();

        rig.qmgr("set server", "acl_roots=root@n1");

        assertThat(rig.qsub(ROOT_OF_N1).owner()).isEqualTo(ROOT_OF_N1);
        refused(PbsError.UNAUTHORIZED, () -> rig.ask(managerOnN1, new AddToken(newHash(), HOUR, "root")));
        refused(PbsError.BAD_VALUE, () -> rig.ask(managerOnN1, new AddToken(newHash(), HOUR, "0")));
    }

    private String newHash() {
        return BearerToken.hash("secret " + secrets++);
    }

    private String tokenOf(Identity caller) {
        String hash = newHash();
        rig.ask(caller, new AddToken(hash, HOUR, null));
        return hash;
    }

    private String joinToken(boolean reusable, String... hosts) {
        String hash = newHash();
        rig.ask(ROOT, new AddJoinToken(hash, HOUR, List.of(hosts), reusable));
        return hash;
    }

    private String join(String invitation, String host) {
        String hash = newHash();
        rig.relay(ROOT, new JoinHost(invitation, host, hash));
        return hash;
    }

    private String revoke(Identity caller, @Nullable String id, @Nullable String user, @Nullable String host) {
        return answers(rig.ask(caller, new RevokeTokens(id, user, host))).get(0).orThrow();
    }

    private boolean isValid(String hash) {
        return rig.state().tokens().find(hash, rig.now()).isPresent();
    }

    private List<String> listedFor(Identity caller) {
        return rig.state().tokens().listFor(caller, rig.config(), rig.now()).stream()
                .map(TokenSummary::holder)
                .toList();
    }
}
