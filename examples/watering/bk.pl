crop(b1, lettuce).
crop(b2, lettuce).
crop(b3, lettuce).
crop(b4, lettuce).
crop(b5, lettuce).
crop(b6, lettuce).
crop(b7, lettuce).
crop(b8, lettuce).
crop(b9, bean).
crop(b10, bean).
crop(b11, bean).
crop(b12, bean).
crop(b13, bean).
crop(b14, bean).
crop(b15, bean).
crop(b16, bean).
crop(b17, thyme).
crop(b18, thyme).
crop(b19, thyme).
crop(b20, thyme).
crop(b21, thyme).
crop(b22, thyme).
crop(b23, squash).
crop(b24, squash).
crop(b25, squash).
crop(b26, squash).

moisture(b1, 12.5).
moisture(b2, 31.0).
moisture(b3, 44.2).
moisture(b4, 53.8).
moisture(b5, 57.1).
moisture(b6, 63.4).
moisture(b7, 78.0).
moisture(b8, 41.7).
moisture(b9, 9.6).
moisture(b10, 21.3).
moisture(b11, 27.9).
moisture(b12, 33.0).
moisture(b13, 14.8).
moisture(b14, 25.2).
moisture(b15, 48.5).
moisture(b16, 55.0).
moisture(b17, 7.4).
moisture(b18, 24.1).
moisture(b19, 11.9).
moisture(b20, 36.6).
moisture(b21, 52.3).
moisture(b22, 66.0).
moisture(b23, 17.7).
moisture(b24, 19.5).
moisture(b25, 43.0).
moisture(b26, 28.4).

shaded(b1).
shaded(b3).
shaded(b4).
shaded(b7).
shaded(b13).
shaded(b14).
shaded(b16).
shaded(b19).
shaded(b22).
shaded(b24).
