package rimage.rt.awt;

import java.awt.GraphicsDevice;
import java.awt.HeadlessException;
import sun.java2d.SunGraphicsEnvironment;

/** An environment with images and fonts but no screen. The JDK wraps it in its {@code HeadlessGraphicsEnvironment}. */
final class ImageEnvironment extends SunGraphicsEnvironment {
    @Override
    protected int getNumScreens() {
        return 0;
    }

    @Override
    protected GraphicsDevice makeScreenDevice(int screen) {
        throw new HeadlessException();
    }

    @Override
    public boolean isDisplayLocal() {
        return false;
    }
}
