"""The little of libcamera that the driver names."""


class ColorSpace:
    @staticmethod
    def Sycc():
        return "sYCC"
