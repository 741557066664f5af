package org.millrace.model.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.HexFormat;

/** A secret that stands for a user or a host. A cluster stores only its hash. */
public final class BearerToken {
    private static final int ID_LENGTH = 12;
    private static final SecureRandom RANDOM = new SecureRandom();

    private BearerToken() {}

    public static String generate() {
        byte[] secret = new byte[32];
        RANDOM.nextBytes(secret);
        return "mr_" + Base64.getUrlEncoder().withoutPadding().encodeToString(secret);
    }

    /** The name by which the token with this hash is listed and revoked. */
    public static String idOf(String hash) {
        return hash.substring(0, Math.min(ID_LENGTH, hash.length()));
    }

    public static String hash(String token) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(token.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
